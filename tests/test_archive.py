import gzip
import io
import tarfile
import zipfile

import pytest

import kgbuild
from kgbuild.errors import ReadError
from kgbuild.read.archive import unpack

MAIN = rb"\documentclass{article}\title{Tiny Nets}\begin{document}\input{parts/a}\end{document}"
TREE = {"main.tex": MAIN, "parts/a.tex": b"Some text."}


def tar(files, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unpacked(folder, data):
    (folder / "archive").write_bytes(data)
    unpack(folder / "archive", folder / "out")
    return folder / "out"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.tar.gz", tar(TREE)),
        ("undone.tar.gz", gzip.decompress(tar(TREE))),
        ("a.zip", zipped(TREE)),
        ("a.gz", gzip.compress(MAIN.replace(rb"\input{parts/a}", b"Some text."))),
    ],
    ids=["tar", "plain tar", "zip", "one file"],
)
def test_every_form_holds_the_same_paper(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    document = kgbuild.read(tmp_path / name)
    assert (document.title, document.sections[0].text) == ("Tiny Nets", "Some text.")


@pytest.mark.parametrize("pack", [tar, zipped])
@pytest.mark.parametrize("name", ["../escaped.tex", "a\\..\\..\\escaped.tex", "{}/escaped.tex"])
def test_a_member_outside_the_folder_is_refused(tmp_path, pack, name):
    with pytest.raises(ReadError, match="outside its own folder"):
        unpacked(tmp_path, pack({name.format(tmp_path): b"x"}))
    assert not (tmp_path / "escaped.tex").exists()


def test_links_are_not_made(tmp_path):
    out = unpacked(tmp_path, tar({"up/a.tex": b"x"}, links=[("up", "..")]))
    assert (out / "up" / "a.tex").is_file()
    assert not (tmp_path / "a.tex").exists()


@pytest.mark.parametrize("pack", [tar, zipped, lambda files: gzip.compress(files["a.tex"], 1)])
def test_a_bomb_is_stopped(tmp_path, pack):
    with pytest.raises(ReadError, match="more than its limit of 50 MB"):
        unpacked(tmp_path, pack({"a.tex": bytes(51_000_000)}))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (tar(TREE)[:100], "cut off"),
        (zipped(TREE)[:100], "cut off"),
        (gzip.decompress(tar(TREE))[:1560], "cut off"),
        (b"<html>Not found</html>", "no archive"),
    ],
    ids=["empty", "tar.gz", "zip", "tar", "error page"],
)
def test_bad_archives_name_the_cause(tmp_path, data, cause):
    with pytest.raises(ReadError, match=cause):
        unpacked(tmp_path, data)
