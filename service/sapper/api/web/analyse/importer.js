// Boards from text and files. The server reads them, so every format of the API works here.

import { isUntouched } from "../board/symbols.js";
import { Problem, upload } from "../shell/api.js";
import { byId, isDialogOpen, isTyping } from "../shell/dom.js";
import { Latest } from "../shell/latest.js";
import { notify } from "../shell/notices.js";
import { count } from "../shell/wording.js";

const MOST_BYTES = 8 * 2 ** 20; // the API's limit on a body
const OPTIONS = ["format", "topology", "legend", "start"];

export class Importer {
  #latest = new Latest();
  #dialog = byId("import-dialog");
  #form = byId("import-form");
  #fields = this.#form.elements;
  #file = null;
  #take;

  /** Calls `take` with the `board`, `mines` and `topology` that were read. */
  constructor(take) {
    this.#take = take;
    byId("import").addEventListener("click", () => {
      this.#clear();
      this.#dialog.showModal();
    });
    this.#fields.text.addEventListener("input", () => this.#choose(null));
    this.#fields.file.addEventListener("change", ({ target }) => this.#readFile(target.files[0]));
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#read();
    });
    this.#dialog.addEventListener("close", () => this.cancel());
    addEventListener("paste", (event) => {
      if (!byId("analyse-screen").hidden && !isTyping(event) && !isDialogOpen())
        this.#receive(event.clipboardData);
    });
    this.#watchDrops();
  }

  /** A board that is still being read must not replace a newer one. */
  cancel() {
    this.#latest.cancel();
  }

  /** A file may be dropped anywhere, on either screen. */
  #watchDrops() {
    const watch = (type, dropping) =>
      addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dropping", dropping);
        if (type === "drop") this.#receive(event.dataTransfer);
      });
    watch("dragover", true);
    watch("dragleave", false);
    watch("drop", false);
  }

  #receive(transfer) {
    if (!this.#dialog.open) this.#clear();
    if (transfer.files.length) return this.#readFile(transfer.files[0]);
    this.#fields.text.value = transfer.getData("text/plain");
    if (this.#fields.text.value) this.#read();
  }

  #clear() {
    this.#form.reset();
    this.#choose(null);
    byId("import-error").textContent = "";
  }

  #choose(file) {
    this.#file = file;
    this.#fields.file.value = ""; // or choosing the same file again would go unnoticed
    byId("import-file-name").textContent = file?.name ?? "";
    if (file) this.#fields.text.value = "";
  }

  #readFile(file) {
    if (!file) return;
    this.#choose(file);
    if (/\.mbf$/i.test(file.name)) this.#fields.format.value = "mbf"; // nothing in its bytes says so
    this.#read();
  }

  async #read() {
    try {
      const { board, mines, topology, format, layout, warnings } = await this.#convert(this.#latest.signal());
      if (layout && isUntouched(board) && !this.#fields.start.value) {
        throw new Problem("This is a layout of mines, with nothing open yet. Give a first probe to open.");
      }
      this.#dialog.close();
      await this.#take({ board, mines, topology });
      const size = `${count(board.length, "row")} of ${count(board[0].length, "cell")}`;
      notify(
        [`Read ${size}, in the format ${format}.`, ...warnings].join(" "),
        warnings.length ? "problem" : "note",
      );
    } catch (error) {
      if (error.name === "AbortError") return;
      if (!(error instanceof Problem)) throw error;
      if (!this.#dialog.open) this.#dialog.showModal();
      byId("import-error").textContent = error.message;
    }
  }

  async #convert(signal) {
    const given = OPTIONS.map((name) => [name, this.#fields[name].value.trim()]).filter(([, value]) => value);
    // The API takes an MBF body as bytes, so pasted base64 goes inside a request.
    const text = this.#fields.text.value;
    const body =
      this.#file ??
      new Blob([this.#fields.format.value === "mbf" ? JSON.stringify({ board: text.trim() }) : text]);
    if (!body.size) throw new Problem(this.#file ? "The file is empty." : "Paste a board, or choose a file.");
    if (body.size > MOST_BYTES) throw new Problem("A board may take 8 MiB at most, and this one is larger.");
    const bytes = await body.arrayBuffer().catch(() => {
      throw new Problem("The file cannot be read. It may be a folder, or have changed since it was chosen.");
    });
    return upload("convert", bytes, given, signal);
  }
}
