"""One command a file, listed in `sapper.cli.app`. Import the solver only inside a function."""
