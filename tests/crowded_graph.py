"""A fictional graph as crowded as a real one: many parts, metrics, rows, tables and papers."""

from small_graph import MATHS, build, paper, score

from kgbuild.document import Reference, Table
from kgbuild.result import Condition

FORECASTERS = ["Ashformer", "Birchformer", "CedarNet", "DLarch", "ElmTST", "FirMixer", "GumNet"]
HORIZONS = ["96", "192", "336", "720"]
LANGUAGES = [f"Tongue {a}{b}" for a in "ABCDE" for b in "uvwxyz"]
LONG_NAME = "Wizardly-Mammoth-Instruct"
TRANSLATION = {"task": "Translation", "dataset": "Babel", "metric": "BLEU"}


def forecast_error(method, dataset, horizon, metric="MSE"):
    steps = FORECASTERS.index(method) * 10 + HORIZONS.index(horizon)
    return f"0.{300 + steps + 100 * (dataset == 'Weather') + 200 * (metric == 'MAE')}"


def forecasting_papers():
    for number, method in enumerate(FORECASTERS):
        scores = [
            score(
                method,
                forecast_error(method, dataset, horizon, metric),
                {"task": "Forecasting", "dataset": dataset, "metric": metric},
                row=1 + place + 4 * (dataset == "Weather"),
                higher=False,
                subset=horizon,
                # Only one of a paper's tables may state the size.
                params=2e6 if (method, dataset) == ("DLarch", "Weather") else None,
            )
            for dataset in ("ETTh1", "Weather")
            for place, horizon in enumerate(HORIZONS)
            for metric in ("MSE", "MAE")
        ]
        yield paper(number, f"{method} Foretells", [f"Ann {method}er"], 2020, scores, "seasons")


def maths_paper():
    """49 quotes with a year, of which the first three have a size; then two with no year."""
    names = ["Mistral-7B", "Pythia 410M", "ViT JFT-300M"]
    names += [f"{LONG_NAME} {chr(65 + n // 26)}{chr(97 + n % 26)}" for n in range(46)]
    settings = [
        ("0-shot", [("shots", "0")]),
        ("8-shot, chain-of-thought", [("shots", "8"), ("prompting", "chain-of-thought")]),
        ("18-shot", [("shots", "18")]),
    ]
    scores = []
    for n, method in enumerate([*names, "Undated One", "Undated Two"]):
        setting, conditions = settings[min(n, 2)]
        stated = {"role": "quoted", "cited": f"r{n}" if n < 49 else None, "setting": setting}
        stated["conditions"] = tuple(Condition(*each) for each in conditions)
        metrics = ["Accuracy", "Exact Match Strict", "Calibration", "Faithfulness"]
        for metric in metrics + [f"Rare {chr(65 + n)}"] * (n < 12):
            board = MATHS | {"metric": metric}
            scores.append(score(method, f"{90 - n}.25", board, n + 1, spread=1.25, **stated))
    scores.append(score("Dubious", "99.0", MATHS, row=60, confidence=0.1, doubtful=True))
    scores.append(score("Trunk w/o bark", "10.0", MATHS, row=61, ablation=True))
    references = [
        Reference(f"r{n}", title=f"Work {method}", authors=[f"A. Author{n}"], year=2021)
        for n, method in enumerate(names)
    ]
    stored = paper(20, "Sums Surveyed", ["Sam Sum"], 2023, scores, references=references)
    document = stored[0]
    document.doi = "10.18653/v1/2023.acl-long.7"
    document.tables.append(Table("t2", [], "3", "Sizes of the data sets."))
    return stored


def translation_papers():
    """Two papers score Polyglot in 30 languages, and 27 more only speak of it."""
    for number in (30, 31):
        scores = [
            score("Polyglot", f"{number}.{10 + n}", TRANSLATION, subset=language)
            for n, language in enumerate(LANGUAGES)
        ]
        yield paper(number, f"Tongues {number}", ["Tom Tongue"], 2022, scores, "glossary")
    for number in range(40, 67):
        about = [score("Polyglot", "1", TRANSLATION)]
        document, extraction, _, names = paper(
            number, f"Talk {number}", [], 2022, about, "glossary"
        )
        yield document, extraction, [], names


def build_crowded(db):
    return build(db, [*forecasting_papers(), maths_paper(), *translation_papers()])
