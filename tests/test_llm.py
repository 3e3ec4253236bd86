"""Legends from a language model, against a stand-in server."""

import hashlib
import json
import sys
import threading
import time

import pytest
from grid_papers import by_value, id_of
from llm_server import Server, completion, refusal
from stored_papers import column, contents, linker, rows, save

from kgbuild import Graph
from kgbuild.document import Cell, Document, Section, Table
from kgbuild.extract.folder import model_version
from kgbuild.extraction import Extraction
from kgbuild.legend import Fact, Legend, Statement, Verdict
from kgbuild.llm.answer import BadAnswer
from kgbuild.llm.legends import CONFIDENCE, legend_of
from kgbuild.llm.request import instructions
from kgbuild.llm.wording import PaperWording
from kgbuild.resolve import Linker
from kgbuild.store import ReadPaper, Source
from kgbuild.web.app import create_app

KEY = "sk-fictional-0123456789"
MODEL_VERSION = model_version()
SCORES = "Model|Size|F1\nOak [3]|12|{}1.5\nOurs|14|{}2.5"
RIGHT = {"rows": "1-2", "cols": "2", "method": "$c0", "dataset": "Barkbench", "metric": "$r0"}


def answer(*statements):
    return {"kind": "scores", "statements": list(statements)}


GOOD = answer(RIGHT, {"rows": "2", "method": "AshNet", "role": "own"})


def table(text, number=1, caption="Ring counts."):
    grid = [line.split("|") for line in text.splitlines()]
    cells = [Cell(t, r, c) for r, line in enumerate(grid) for c, t in enumerate(line) if t]
    return Table(f"t{number}", cells, str(number), caption)


def document(*tables, version=1, data="Barkbench"):
    sections = [
        Section("Abstract", "We propose AshNet.", kind="abstract"),
        Section("Related work", "Elms were counted before."),
        Section("Set-up", f"We train on Mossbank-10 and test on {data}, in 100 runs."),
        Section("Results", "As Table 1 shows, it wins."),
    ]
    known = {"arxiv_id": "2001.00001", "version": version}
    return Document("Ash Rings", ["Ada Ash"], 2020, sections=sections, tables=list(tables), **known)


def paper(*confidences, **changes):
    """With a table for each confidence, which the packaged model took to be on Mossbank-10."""
    tables = [table(SCORES.format(n, n), n) for n in range(1, len(confidences) + 1)]
    names = {"method": "Oak", "dataset": "Mossbank-10", "metric": "F1"}
    said = [Statement(Fact(*name, "heading"), (1, 2), (2,)) for name in names.items()]
    legends = [
        Legend(each.table_id, said, [Verdict((row, 2, 0), chance, 0, 0) for row in (1, 2)])
        for each, chance in zip(tables, confidences, strict=True)
    ]
    read = ReadPaper(document(*tables, **changes), Extraction(legends=legends))
    sha256 = hashlib.sha256(repr(read).encode()).hexdigest()
    return Source(path="/ash.pdf", format="pdf", sha256=sha256, model_version=MODEL_VERSION), read


@pytest.fixture(autouse=True)
def _load_the_catalog_once(monkeypatch):
    monkeypatch.setattr(Linker, "for_store", lambda *arguments: linker())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kgbuild.db"


@pytest.fixture
def db(path):
    return save(path, paper(0.5, 0.95))


@pytest.fixture
def server():
    started = Server(lambda body: completion(GOOD))
    yield started
    started.stop()


@pytest.fixture
def ask(run, server):
    return lambda *more, model="big": run(
        "ingest", "--llm", server.url, "--llm-model", model, *more
    )


def datasets(db):
    return column(db, 'select dataset from results where "row" = 1 order by value')


def test_a_doubted_table_takes_the_models_legend_and_says_so(db, server, ask, run):
    finished = ask()
    assert finished.exit_code == 0
    assert finished.stderr.startswith(
        f"Sending 1 table of 1 paper, with excerpts of the text, to big at {server.url}."
    )
    assert "1 answered. Tokens: 100 in, 10 out." in finished.stderr
    assert by_value(db, "method, role, dataset_source, confidence", "table_id = 't1'") == {
        11.5: ("Oak", "quoted", "paper", CONFIDENCE),
        12.5: ("AshNet", "own", "paper", CONFIDENCE),
    }
    assert column(db, "select value from leaderboards where dataset = 'Barkbench' and rank") != []
    pages = create_app(db, 10).test_client()
    for value, reader in ((11.5, "the language model big"), (21.5, "s table model")):
        assert reader in run("show", id_of(db, value)).stdout
        assert reader in pages.get(f"/result/{id_of(db, value)}").text

    ((system, user),) = [[m["content"] for m in body["messages"]] for body in server.bodies]
    assert system == instructions()
    for part in ("We propose", "test on Barkbench", "Table 1 shows", "Ring counts", "2:11.5"):
        assert part in user
    assert "Elms" not in user and "21.5" not in user


def test_nothing_is_paid_for_twice(db, server, ask, run):
    packaged = contents(db)
    ask()
    assert "1 answered, 1 answered before" in ask("--llm-all").stderr
    answered = contents(db)
    assert run("ingest", "--drop-llm").exit_code == 0
    assert contents(db) == packaged
    ask("--llm-all")
    assert contents(db) == answered
    assert len(server.bodies) == 2


def test_the_model_named_last_stands(db, server, ask):
    ask()
    server.reply = lambda body: completion({"kind": "no scores"})
    ask(model="small")
    first = "select llm_model, outcome from paper_tables where table_id = 't1'"
    assert rows(db, first) == [("small", "no scores")]
    ask()
    assert rows(db, first) == [("big", "results")]
    assert len(server.bodies) == 2


def test_an_answer_outlasts_a_new_version_that_bears_it_out(db, server, ask):
    ask()
    save(db, paper(0.6, 0.95, version=2))
    assert datasets(db) == ["Barkbench", "Mossbank-10"]
    save(db, paper(0.6, 0.95, version=3, data="Leafbench"))
    assert datasets(db) == ["Mossbank-10", "Mossbank-10"]
    assert len(server.bodies) == 1


def test_force_asks_again_if_a_new_version_does_not_bear_the_answer_out(db, server, ask):
    ask()
    ask("--force")
    assert len(server.bodies) == 1
    save(db, paper(0.6, 0.95, version=2, data="Leafbench"))
    server.reply = lambda body: completion(answer(RIGHT | {"dataset": "Leafbench"}))
    ask("--force")
    assert datasets(db) == ["Leafbench", "Mossbank-10"]


def test_corrections_win_whether_made_before_or_after(db, ask, run):
    Graph(db).correct(id_of(db, 11.5), dataset="Twigset")
    ask()
    Graph(db).correct(id_of(db, 12.5), method="Rowan")
    ask(model="other")
    found = by_value(db, "dataset, method", "table_id = 't1'")
    assert found == {11.5: ("Twigset", "Oak"), 12.5: ("Barkbench", "Rowan")}
    assert "you, over the language model other" in run("show", id_of(db, 12.5)).stdout


def test_a_bad_answer_is_kept_but_not_used(db, server, ask):
    before = contents(db)
    server.reply = lambda body: completion(answer(RIGHT | {"dataset": "Evil\x1b[2Jset"}))
    finished = ask()
    assert finished.exit_code == 0 and "\x1b" not in finished.stderr
    assert "Table 1 keeps its reading: the answer has the dataset" in finished.stderr
    server.reply = lambda body: completion(GOOD)
    ask()
    assert contents(db) == before and len(server.bodies) == 1
    ask("--force")
    assert datasets(db)[0] == "Barkbench"


@pytest.mark.parametrize(
    ("reply", "note", "tries"),
    [
        (lambda body: refusal(429, "slow down"), "answered 429 (slow down)", 3),
        (lambda body: refusal(400, "too long"), "answered 400 (too long)", 2),
        (lambda body: (200, {"choices": []}, {}), "not a chat completion", 1),
        (lambda body: (200, "<html>", {}), "not a chat completion", 1),
    ],
)
def test_a_failure_leaves_the_packaged_reading_until_the_next_run(
    db, server, ask, reply, note, tries
):
    before, server.reply = contents(db), reply
    finished = ask()
    assert finished.exit_code == 0 and note in finished.stderr
    assert contents(db) == before and len(server.bodies) == tries
    server.reply = lambda body: completion(GOOD)
    ask()
    assert datasets(db)[0] == "Barkbench"


def test_a_time_out_and_a_server_that_is_down(db, server, ask, monkeypatch):
    monkeypatch.setattr("kgbuild.llm.client._RETRIES", 0)
    server.reply = lambda body: time.sleep(0.3)
    assert "no answer came in 0.05 seconds" in ask("--timeout", 0.05).stderr
    server.stop()
    assert "cannot be reached" in ask().stderr
    assert datasets(db)[0] == "Mossbank-10"


@pytest.mark.parametrize(("status", "sent"), [(401, 1), (404, 1), (307, 1), (503, 8 * 3)])
def test_a_useless_server_is_given_up(path, server, ask, status, sent):
    save(path, paper(*[0.5] * 10))
    server.reply = lambda body: refusal(status, Location=f"{server.url}/chat/completions")
    finished = ask("--llm-jobs", 1)
    assert finished.exit_code == 2 and "Gave up on the server" in finished.stderr
    assert len(server.bodies) == sent


def test_a_server_that_takes_no_schema(path, server, ask):
    save(path, paper(0.5, 0.5))
    server.reply = lambda body: refusal(422) if "response_format" in body else completion(GOOD)
    ask("--llm-jobs", 1)
    assert datasets(path) == ["Barkbench"] * 2
    assert ["response_format" in body for body in server.bodies] == [True, False] * 2


def test_a_stopped_run_resumes(path, server, ask):
    save(path, paper(0.5, 0.5, 0.5))

    def stop(progress):
        if progress.stage == "asking" and progress.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Graph(path).ingest(llm=server.url, llm_model="big", llm_jobs=1, progress=stop)
    assert "1 answered, 2 answered before" in ask().stderr
    assert datasets(path) == ["Barkbench"] * 3 and len(server.bodies) == 3


def test_requests_run_side_by_side_within_the_limit(path, server, ask):
    save(path, paper(*[0.5] * 4))
    pair, arrived = threading.Barrier(2, timeout=5), []

    def reply(body):
        pair.wait()
        arrived.append(len(server.bodies))
        pair.wait()
        return completion(GOOD)

    server.reply = reply
    ask("--llm-jobs", 2)
    assert arrived == [2, 2, 4, 4]


def test_the_key_is_only_sent(path, server, ask, monkeypatch):
    save(path, paper(0.5, 0.5, 0.5))
    monkeypatch.setenv("KGBUILD_LLM_KEY", KEY)
    echoes = iter([completion(answer({KEY: 1})), refusal(413, KEY), refusal(401, KEY[:12])])
    server.reply = lambda body: next(echoes)
    finished = ask("--llm-jobs", 1)
    assert [headers["Authorization"] for headers in server.headers] == [f"Bearer {KEY}"] * 3
    assert KEY[:12] not in finished.stdout + finished.stderr
    assert not any(KEY.encode() in file.read_bytes() for file in path.parent.glob("kgbuild.db*"))


def test_an_openai_account_is_not_sent(db, server, ask, monkeypatch):
    monkeypatch.delenv("KGBUILD_LLM_KEY", raising=False)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"authorization: Bearer {KEY}\nApi-Key: {KEY}")
    ask()
    assert KEY not in str(server.headers[0])


def test_a_local_server_is_asked_past_a_proxy(db, server, ask, monkeypatch):
    proxy = Server(lambda body: refusal(404))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
    ask()
    proxy.stop()
    assert (len(proxy.bodies), len(server.bodies)) == (0, 1)


def test_wrong_calls(db, server, run, ask, monkeypatch):
    with_password = server.url.replace("//", f"//me:{KEY}@")
    for arguments in (
        ["--llm", server.url],
        ["--llm-model", "big"],
        ["--llm", server.url.removeprefix("http://"), "--llm-model", "big"],
        ["--llm", with_password, "--llm-model", "big"],
        ["--llm", server.url, "--llm-model", "big", "--drop-llm"],
    ):
        finished = run("ingest", *arguments)
        assert finished.exit_code == 2 and KEY not in finished.stderr
    monkeypatch.delitem(sys.modules, "kgbuild.llm.client", raising=False)
    monkeypatch.setitem(sys.modules, "openai", None)
    assert "kgbuild[llm]" in ask().stderr
    assert run("ingest").exit_code == 0 and not server.bodies


def said(reply, grid=None):
    grid = grid or table(SCORES.format(1, 1))
    text = reply if isinstance(reply, str) else json.dumps(reply)
    facts = legend_of(text, grid, PaperWording(document(grid))).facts()
    return {place: {fact.field: fact.value for fact in each} for place, each in facts.items()}


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("", "not JSON"),
        (json.dumps(GOOD)[:-9], "not JSON"),
        pytest.param("{" * 200_000, "too long", id="endless"),
        ({"kind": "garbled"}, "garbled"),
        (answer(), "no number"),
        (answer(RIGHT | {"value": 99.9}), "schema"),
        (answer(RIGHT | {"role": "admin"}), "schema"),
        (answer(RIGHT | {"rows": "7-9"}), "table lacks"),
        (answer(RIGHT | {"cols": "two"}), "table lacks"),
        (answer(RIGHT | {"metric": "$r9"}), "table lacks"),
        (answer(RIGHT | {"method": "$c0 EvilNet"}), "not in the paper"),
        (answer(RIGHT | {"method": "Oak\u202e"}), "not in the paper"),
        (answer(RIGHT | {"metric": "BLEU"}), "not in the paper"),
        (answer(RIGHT | {"subset": "Hard"}), "not in the paper"),
        (answer(RIGHT | {"dataset": "Mossbank-100"}), "not in the paper"),
        (answer(RIGHT | {"dataset": "Bark"}), "not in the paper"),
    ],
)
def test_unusable_answers(reply, fault):
    with pytest.raises(BadAnswer, match=fault):
        said(reply)


def test_an_answer_may_be_wrapped_and_loosely_spelled():
    loose = RIGHT | {"rows": "1-999", "dataset": "mossbank 10", "setting": ["unheard of"]}
    found = said(f"<think>{{hm}}</think>```json\n{json.dumps(answer(loose))}\n```")
    assert found[1, 2, 0] == {
        "label": "Oak",
        "method": "Oak",
        "dataset": "mossbank 10",
        "metric": "F1",
    }


def test_numbers_that_are_headings_or_deviations_are_no_scores():
    grid = table("Model|96|192\nOak|0.51 (0.02)|0.61 (0.03)")
    found = said(answer({"method": "$c0", "subset": "$r0", "metric": "?"}), grid)
    assert {place: each["subset"] for place, each in found.items()} == {
        (1, 1, 0): "96",
        (1, 2, 0): "192",
    }


def test_the_example_in_the_instructions_is_read_as_meant():
    example = instructions().partition("the reply is")[2].partition("The reply's")[0]
    grid = table(
        "Method|Backbone|Params|Fenland|Fenland|Moor\nMethod|Backbone|Params|mIoU|RMSE|PSNR/SSIM\n"
        "Sedge [4]|ViT-B|86|41.0|0.52|30.1/0.88\nOurs|ViT-B|88|44.2|0.47|31.2/0.91\n"
        "w/o gate|ViT-B|87|42.9|0.50|30.6/0.90",
        caption="Tarn at scale x4.",
    )
    found = said(example, grid)
    assert len(found) == 12
    assert (found[2, 4, 0]["better"], found[2, 4, 0]["split"]) == ("low", "dev")
    assert found[4, 5, 1] == {
        "label": "w/o gate",
        "method": "Tarn w/o gate",
        "role": "own",
        "ablation": "yes",
        "dataset": "Moor",
        "subset": "x4",
        "metric": "SSIM",
        "better": "high",
        "condition": "ViT-B",
    }
