"""Every door against the oracle, for seeded mixes of all features. `CUTLINE_SEEDS=500` runs more of them.

Three laws hold: every breakdown adds up to its whole; a decision applied to its own file gives its own numbers; and
after any edits, a cached result equals a fresh one.
"""

import io
import json
from functools import cached_property, lru_cache

import duckdb
import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

import cutline
from cutline.components.formatting import percent_text
from cutline.components.reports.record import record
from cutline.components.reports.slides import slides
from cutline.components.reports.workbook import workbook
from tests.combinations import oracle
from tests.combinations.comparing import assert_has
from tests.combinations.doors import Tab
from tests.combinations.mixes import AXES, draw, edits, seeds
from tests.combinations.oracle import FLAG, PASS, REVIEW, Cut, Policy

CHECKS = {}
CELLS = ("tn", "fp", "fn", "tp")
SHOWN_WITHIN = 1.5  # counts are rounded so as to add up, which makes one the difference of three rounded numbers


def check(*needs, overview=False):
    """For the mixes that have these features, and one class to flag unless `overview`."""

    def register(function):
        CHECKS[function] = lambda mix: mix.has(*needs) and overview in (None, mix.is_overview)
        return function

    return register


def cut_in(result):
    return without_empty_band(result["threshold"], (result.get("review") or {}).get("from"))


def without_empty_band(threshold, review_from):
    return Cut(threshold, None if review_from == threshold else review_from)


def cells_of(wanted):
    return dict(zip(CELLS, np.ravel(wanted["matrix"]).tolist(), strict=True))


class Run:
    """A mix, as Cutline and the oracle see it."""

    def __init__(self, mix, folder):
        self.mix, self.options, self.path = mix, mix.options, mix.write(folder / f"mix {mix.seed}.csv")
        self.result = cutline.evaluate(self.path, **mix.options)
        self.report = self.result.to_dict()

    @cached_property
    def frame(self):
        return pd.read_csv(self.path)

    @cached_property
    def mapping(self):
        return self.report["recalibration"]["mapping"] if self.mix.has("recalibration") else None

    @property
    def is_judged_by_folds(self):
        """Then the areas and calibration rest on fits that the report does not give."""
        return self.mix.has("recalibration") and not self.options.get("split")

    @cached_property
    def observed(self):
        return oracle.cases_in(self.mix, oracle.part_reported(self.mix), mapping=self.mapping)

    @cached_property
    def cases(self):
        return oracle.restated(self.mix, self.observed)

    @cached_property
    def policy(self):
        """What was typed, or else what Cutline says that it chose."""
        if not self.mix.has("goal"):
            return Policy(Cut(self.options["threshold"], self.options.get("review_from")))
        best = self.report["decision"]
        common = without_empty_band(best["best_threshold"], self.options.get("review_from", best["best_review_from"]))
        groups = self.report["groups"] if self.mix.has("per group") else {}
        if "review_from" in self.options:
            return Policy(common, {name: Cut(own["threshold"], common.review_from) for name, own in groups.items()})
        return Policy(common, {name: cut_in(own) for name, own in groups.items()})

    def wanted(self, cases, policy=None):
        found = oracle.results(self.options, cases, policy or self.policy)
        del found["amounts"]
        if not self.mix.has("band"):
            del found["review"]
        return found

    @cached_property
    def actions(self):
        """By line."""
        return {case.line: self.policy.action(case) for case in self.cases}

    def assert_acts_so(self, flagged, reviewed):
        """Each has an entry for every row of the file."""
        assert not (np.asarray(flagged) & np.asarray(reviewed)).any()
        found = np.select([np.asarray(flagged, bool), np.asarray(reviewed, bool)], [FLAG, REVIEW], PASS)
        assert {line: found[line - 2] for line in self.actions} == self.actions
        unscored = self.frame[list(self.mix.score_columns[self.mix.models[0]].values())].isna().any(axis=1)
        assert set(found[unscored]) <= {PASS}

    def assert_breakdown(self, key, parts):
        """In the JSON report and in the table of the same name."""
        found, table = self.report[key], self.result.table(key)
        assert {name for name, own in found.items() if own["rows"]} == set(parts)
        for name, cases in parts.items():
            wanted = self.wanted(cases)
            assert_has(found[name], wanted, f"{key}/{name}")
            if found[name].get("unlabelled"):  # a period's share flagged counts those too
                del wanted["scores"]["flagged_share"]
            assert_has(table.loc[name], cells_of(wanted) | wanted["scores"], f"table of {key}/{name}")


@check()
def headline(run):
    wanted = run.wanted(run.cases)
    if not run.is_judged_by_folds:
        wanted["scores"]["roc_auc"] = oracle.roc_auc(run.cases)
    assert_has(run.report, wanted)
    assert_has({"matrix": run.result.matrix, "scores": run.result.scores}, {k: wanted[k] for k in ("matrix", "scores")})
    assert_has(run.result.table("matrix").to_numpy().tolist(), wanted["matrix"])
    assert_has(run.result.table("metrics")["value"], wanted["scores"])
    if run.mix.has("amounts"):
        assert_has(run.report["amounts"], oracle.results(run.options, run.cases, run.policy)["amounts"])
    if run.mix.has("per group"):
        assert not isinstance(run.result.threshold, float), "no one threshold gives this matrix"
    else:
        assert Cut(run.result.threshold, run.result.review_from) == cut_in(run.report) == run.policy.cut


@check("requirement")
def requirement(run):
    recall = oracle.held_to(oracle.results(run.options, run.cases, run.policy), "recall")
    assert_has(run.report["requirements"], [{"value": recall}])
    assert run.result.passed == (recall >= 0.75) or recall == pytest.approx(0.75)


@check("goal")
def goal(run):
    chosen_on = oracle.restated(run.mix, oracle.cases_in(run.mix, oracle.part_chosen_on(run.mix), mapping=run.mapping))
    groups = oracle.split_by(chosen_on, "group")
    choices = [(chosen_on, run.policy.cut), *((groups[name], cut) for name, cut in run.policy.by_group.items())]
    for cases, cut in choices:
        if len({case.is_positive for case in cases}) == 2:
            assert_has(oracle.merit(run.options, cases, cut), oracle.best_merit(run.options, cases))
    found = oracle.results(run.options, run.cases, run.policy)
    broken = [limit for limit in oracle.listed(run.options["goal"]) if "=" in limit and not oracle.keeps(found, limit)]
    assert len(run.report["decision"]["breaches"]) == len(broken)


@check("recalibration")
def recalibration(run):
    """Either fit gives as many positives as the rows that it was fitted on have."""
    fitted_on = oracle.cases_in(run.mix, oracle.part_chosen_on(run.mix), mapping=run.mapping, filtered=False)
    excess = sum(case.weight * (case.score - case.is_positive) for case in fitted_on)
    platt_s_smoothing = max(case.weight for case in fitted_on)  # at most one row's worth
    assert abs(excess) < (platt_s_smoothing if run.mapping["method"] == "sigmoid" else 1e-6)


@check()
def bands_of_scores(run):
    """Calibration and the deciles are on the same basis as the headline."""
    bands, deciles = run.report["calibration"] or run.report["observed_rates"], run.report["deciles"]
    assert_has(sum(bands["cases"]), np.sum(run.report["matrix"]))
    assert_has(np.dot(bands["cases"], bands["observed"]), sum(run.report["matrix"][1]))
    if not run.is_judged_by_folds:
        assert_has(np.dot(bands["cases"], bands["mean_score"]), sum(case.weight * case.score for case in run.cases))
    for place, threshold in enumerate(deciles["threshold"]):
        scores = run.wanted(run.cases, Policy(Cut(threshold)))["scores"]
        for key in ("recall", "precision", "flagged_share"):
            assert_has(deciles[key][place], scores[key], f"{key} at {threshold}")


@check("clusters")
def clusters(run):
    ids = {line: run.mix.rows[line - 2]["customer_id"] for line in run.actions}
    flagged = {ids[line] for line, action in run.actions.items() if action == FLAG}
    wanted = {"column": "customer_id", "count": len(set(ids.values())), "flagged": len(flagged)}
    assert run.report.get("clusters") == (wanted if run.options["cluster"] else None)


@check("groups")
def groups(run):
    run.assert_breakdown("groups", oracle.split_by(run.cases, "group"))
    each = run.report["groups"].values()
    assert_has(np.sum([own["matrix"] for own in each], axis=0).tolist(), run.report["matrix"])
    assert_has(sum(own["scores"]["cost"] for own in each), run.report["scores"]["cost"])


@check("periods")
def periods(run):
    months = oracle.split_by(run.cases, "month")
    undated = run.wanted(months.pop("", []))
    run.assert_breakdown("periods", months)
    matrices = [undated["matrix"], *(own["matrix"] for own in run.report["periods"].values())]
    assert_has(np.sum(matrices, axis=0).tolist(), run.report["matrix"])


@check("weak spot")
def weak_spots(run):
    """Whatever is found, its filter selects the rows that its numbers count."""
    for spot in run.report["segments"]:
        inside, outside = [], []
        for case in run.cases:
            row = run.mix.rows[case.line - 2]
            (inside if all(oracle.meets(row, each) for each in spot["where"]) else outside).append(case)
        (mistakes, cases), (others, other_cases) = (
            oracle.mistakes(part, run.policy, spot["kind"]) for part in (inside, outside)
        )
        wanted = {
            "rate": mistakes / cases,
            "rate_elsewhere": others / other_cases,
            "share": mistakes / (mistakes + others),
        }
        assert_has(spot, wanted | {key: run.wanted(inside)[key] for key in ("rows", "matrix")}, spot["words"])


def assert_matches(rival, cases, threshold, leader):
    """The rival flags the fewest cases that reach the leader's figure."""
    key = rival.options["match"]
    flagged = [case.score for case in cases if Policy(Cut(threshold)).action(case) == FLAG]
    assert rival.wanted(cases, Policy(Cut(threshold)))["scores"][key] >= leader["scores"][key] - 1e-9
    if flagged:
        assert rival.wanted(cases, Policy(Cut(min(flagged) + 1e-9)))["scores"][key] < leader["scores"][key]


@check("several models")
def models(run):
    """On the cases that all of them scored. A rival's choices are those that it gets when it is judged alone."""
    mix, table, alone = run.mix, run.result.table("models"), {run.mix.models[0]: run}
    for model in mix.models[1:]:
        alone[model] = Run(mix.with_only(model), run.path.parent / "rivals")
    ids = {model: {each.mix.rows[case.line - 2]["id"] for case in each.observed} for model, each in alone.items()}
    shared = set.intersection(*ids.values())
    for (model, each), name in zip(alone.items(), run.report["models"], strict=True):
        cases = [case for case in each.observed if each.mix.rows[case.line - 2]["id"] in shared]
        cases, policy = oracle.restated(mix, cases), each.policy
        if mix.has("matched rivals") and each is not run:
            policy = Policy(cut_in(run.report["models"][name]))
            assert_matches(each, cases, policy.cut.threshold, next(iter(run.report["models"].values())))
        wanted = each.wanted(cases, policy)
        assert_has(run.report["models"][name], wanted, model)
        assert_has(table.loc[name], cells_of(wanted) | wanted["scores"], model)


@check()
def table_of_thresholds(run):
    if run.mix.has("per group"):
        return
    table, (threshold, review_from) = run.result.table("thresholds").set_index("threshold"), run.policy.cut
    for stop in [threshold, *table.index[:: len(table) // 4]]:
        wanted = run.wanted(run.cases, Policy(Cut(stop, review_from)))
        wanted["scores"].pop("amount_recall", None)
        assert_has(table.loc[stop], cells_of(wanted) | wanted["scores"], f"at {stop}")


@check()
def table_of_rows(run):
    table = run.result.table("rows").set_index("line")
    is_flagged = table["predicted"] == run.report["classes"][1]
    actions = table["action"] if "action" in table else is_flagged.map({True: FLAG, False: PASS})
    assert dict(actions) == run.actions
    assert_has(table["score"], {case.line: case.score for case in run.cases})


@check()
def predict(run):
    said = run.result.predict(run.frame.drop(columns="actual", errors="ignore"))
    positive = True if run.mix.has("many labels") else run.options["positive"]
    run.assert_acts_so(said == positive, said == "review")


@check()
def python_rule(run):
    names = {"df": run.frame.copy()}
    exec(Tab.on(run.result).rules()[0], names)
    run.assert_acts_so(names["flagged"], names.get("reviewed", names["flagged"] & False))


@check()
def sql_rule(run):
    found = duckdb.read_csv(run.path).select(Tab.on(run.result).rules()[1]).df()
    run.assert_acts_so(found["flagged"], found.get("reviewed", found["flagged"] & False))


@check()
def decision_file(run):
    path = run.path.with_suffix(".json")
    saved, observed = json.loads(run.result.to_decision(path)), run.wanted(run.observed)
    assert_has(saved["results"]["matrix"], observed["matrix"], "as observed")
    again = cutline.evaluate(run.path, decision=path).to_dict()
    assert_has(again, run.wanted(run.cases), "applied")
    assert_has(again["intervals"]["recall"], run.report["intervals"]["recall"], "the interval")
    rates = {key: observed["scores"][key] for key in ("recall", "precision", "prevalence")}
    assert_has(again["check"]["metrics"], {key: {"then": rate, "now": rate} for key, rate in rates.items()})
    floors = [goal for goal in oracle.listed(run.options.get("goal")) if ">=" in goal]
    limits = {each["limit"]: each for each in again["check"]["goal"]["limits"]}
    for limit in floors:
        if limits[limit]["met"] is not None or not again.get("unlabelled"):
            wanted = oracle.results(run.options, run.cases, run.policy)
            value = oracle.held_to(wanted, limit.partition(">=")[0])
            assert_has(limits[limit], {"value": value, "met": oracle.keeps(wanted, limit)}, limit)
    if run.mix.has("costs"):
        each = observed["scores"]["cost"] / np.sum(observed["matrix"])
        assert_has(again["check"]["metrics"]["cost_per_case"], {"then": each, "now": each})


@check()
def cursor(run):
    shown, wanted = Tab.on(run.result).shown(), run.wanted(run.cases)
    assert_has(shown, cells_of(wanted) | {"cost": wanted["scores"]["cost"]}, within=SHOWN_WITHIN)
    assert_has(shown, {key: wanted["scores"][key] for key in ("precision", "f1")}, within=0.00051)
    if run.mix.has("band"):
        assert_has(shown["recall"], wanted["review"]["recall"], "with reviews", within=0.00051)


@check()
def pins(run):
    """A pin keeps the whole policy, wherever the handles go next."""
    tab, found = Tab.on(run.result), oracle.results(run.options, run.cases, run.policy)
    tab.pin()
    tab.edit({"threshold": run.mix.on_scale(0.9), "review_from": None, "per_group": False})
    (_, false_alarms), (unflagged, flagged) = found["matrix"]
    reviewed = found["review"]["positives"]
    wanted = {"Caught": flagged + reviewed, "Missed": unflagged - reviewed, "False alarms": false_alarms}
    assert_has(
        tab.pinned(), wanted | ({"Cost": found["scores"]["cost"]} if run.mix.has("costs") else {}), within=SHOWN_WITHIN
    )


@check(overview=None)
def cached_equals_fresh(run):
    tab = Tab.on(run.result)
    tab.cursor()
    for edit in edits(run.mix):
        tab.edit(edit)
        fresh = tab.reopened()
        assert tab.report() == fresh.report(), edit
    assert tab.cursor() == tab.reopened().cursor()


@check("all classes", overview=True)
def all_classes(run):
    mix = run.mix
    rows = {line: row for line, row in oracle.rows_in(mix, oracle.part_reported(mix)) if row["actual"]}
    assert_has(run.report["matrix"], oracle.class_matrix(mix, rows.values()))
    for name, found in run.report["groups"].items() if mix.has("groups") else ():
        own = [row for row in rows.values() if oracle.group_of(mix, row) == name]
        assert_has(found["matrix"], oracle.class_matrix(mix, own), name)
    wanted = {line: oracle.likeliest_class(mix, row, mix.models[0]) for line, row in rows.items()}
    assert dict(run.result.table("rows").set_index("line")["predicted"]) == wanted
    said = run.result.predict(run.frame)
    assert {line: said[line - 2] for line in rows} == wanted


@check("all labels", overview=True)
def all_labels(run):
    mix, said, table = run.mix, run.result.predict(run.frame), run.result.table("labels")
    for label in mix.classes:
        found, cases = run.report["labels"][label], oracle.cases_in(mix, oracle.part_reported(mix), positive=label)
        policy = Policy(Cut(run.options.get("threshold", found["threshold"])))
        wanted = run.wanted(cases, policy)
        assert_has(found, wanted, label)
        assert_has(table.loc[label], cells_of(wanted), label)
        assert [said[label][case.line - 2] for case in cases] == [policy.action(case) == FLAG for case in cases]
        if mix.has("goal"):
            chosen_on = oracle.cases_in(mix, oracle.part_chosen_on(mix), positive=label)
            assert_has(oracle.merit(run.options, chosen_on, policy.cut), oracle.best_merit(run.options, chosen_on))


@check("many labels", overview=None)
def exported_label_thresholds(run):
    """Copied or exported, they give the table of all labels from the file's own columns."""
    mix, tab = run.mix, Tab.on(run.result)
    for label in mix.classes:
        tab.edit({"positive": label, "reverse": mix.has("reverse")})
    tab.edit({"positive": "", "require": []})
    labels, copied, exported = tab.report()["labels"], tab.copied_label_thresholds(), tab.exported_label_thresholds()
    for label in mix.classes:
        scores, bound, names = run.frame[f"p_{label}"], copied[label], {"df": run.frame}
        flagged = scores <= float(bound.removeprefix("<=")) if isinstance(bound, str) else scores >= bound
        exec(exported[label]["rule"], names)
        assert names["flagged"].tolist() == flagged.tolist()
        turned = (1 - scores).round(9) if exported[label]["score"].startswith("1 − ") else scores
        assert exported[label]["score"].removeprefix("1 − ") == f"p_{label}"
        assert (turned >= exported[label]["threshold"]).tolist() == flagged.tolist()
        matrix = [[0, 0], [0, 0]]
        for case in oracle.cases_in(mix, oracle.part_reported(mix), positive=label):
            matrix[case.is_positive][int(flagged[case.line - 2])] += case.weight
        assert_has(labels[label]["matrix"], matrix, label)


def slides_workbook_and_record(run):
    deck = Presentation(io.BytesIO(slides(run.result.analysis)))
    titles = [slide.shapes.title.text for slide in deck.slides]
    book = io.BytesIO(workbook(run.result.analysis))
    sheet = pd.read_excel(book, "Matrix", header=1, index_col=0, engine="openpyxl")
    wanted = run.wanted(run.cases)
    assert_has(sheet.to_numpy().tolist(), wanted["matrix"])
    recall = oracle.held_to(oracle.results(run.options, run.cases, run.policy), "recall")
    caught = f"({percent_text(recall)}), with"
    assert any(caught in title for title in titles)
    assert caught in record(run.result.analysis)


# Each takes a second, so only some mixes.
CHECKS[slides_workbook_and_record] = lambda mix: mix.seed % 4 == 0 and not mix.is_overview

MIXES = [draw(seed) for seed in seeds()]


@pytest.fixture(scope="module")
def run_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixes")
    return lru_cache(maxsize=2)(lambda mix: Run(mix, folder))


@pytest.mark.parametrize(
    ("mix", "function"),
    [
        pytest.param(mix, function, id=f"{mix.seed}-{function.__name__}")
        for mix in MIXES
        for function, applies in CHECKS.items()
        if applies(mix)
    ],
)
def test_mix(mix, function, run_of):
    print(mix.features, mix.options)  # shown on a failure
    function(run_of(mix))


def test_weak_spots_are_found_in_some_mixes(run_of):
    with_spots = [mix for mix in MIXES if mix.has("weak spot") and run_of(mix).report["segments"]]
    assert any(mix.has("restating") for mix in with_spots)
    assert any(mix.has("band") for mix in with_spots)


def test_every_feature_is_drawn_and_every_check_is_run():
    assert {feature for mix in MIXES for feature in mix.features} == set(AXES)
    assert all(any(map(applies, MIXES)) for applies in CHECKS.values())
