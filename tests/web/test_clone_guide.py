import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.server import ROOT, running_server


def test_the_guides_examples_print_what_they_say_from_another_origin(browser, tmp_path):
    script = "\n".join(re.findall(r"```js\n(.*?)```", (ROOT / "docs/clones.md").read_text(), re.DOTALL))
    promised = re.findall(r"console\.log\(.*\); // (.*)", script)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{site.server_port}"
        with running_server({"SAPPER_CORS_ORIGINS": origin}) as server, browser.new_page() as page:
            page.goto(origin)
            printed = page.evaluate(
                f"""async () => {{
                    const lines = [], console = {{ log: (...words) => lines.push(words.join(" ")) }};
                    {script.replace("http://127.0.0.1:8000", server.url)}
                    return lines;
                }}"""
            )
        site.shutdown()
    assert len(promised) == 4
    assert printed == promised
