"""Many lines at once: batches on this machine, and jobs on any number of workers."""
