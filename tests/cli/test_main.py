import subprocess
import sys

import pytest

from chartula.cli import VERBS, main


@pytest.mark.parametrize("verb", [[], *([verb] for verb in VERBS)], ids=str)
def test_help_imports_nothing_heavy(verb):
    command = [sys.executable, "-X", "importtime", "-m", "chartula", *verb, "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("usage: chartula")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"spacy", "torch", "numpy"}


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (KeyboardInterrupt(), 130, "chartula: interrupted\n"),
        (PermissionError(13, "Permission denied", "a"), 1, "chartula: a: Permission denied\n"),
    ],
)
def test_errors_are_one_line(error, status, message, run, monkeypatch):
    def fail(args):
        raise error

    monkeypatch.setattr("chartula.cli.convert.run", fail)
    assert run("convert", "a.txt") == (status, "", message)


def test_a_closed_pipe_is_silent():
    code = (
        "import sys; from chartula.cli import convert, main\n"
        "convert.run = lambda args: sys.stdin.read() or print('x' * 10**6)\n"
        "sys.exit(main(['convert']))"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as child:
        child.stdout.close()
        child.stdin.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


@pytest.mark.parametrize("option", [["--workers", "0"], ["--encoding", "klingon"], ["--to", "pdf"]])
def test_bad_options_are_named(option, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["tag", "a.txt", *option])
    assert f"argument {option[0]}" in capsys.readouterr().err
