"""The network: it reads a paper's tables together, then points at the names of each score.

`encode` gives every label, line and name a vector, and ranks the names outside a table's headings.
`point` lets each score choose among the spans of its headings and the best of those names.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgbuild.extract.tables.inputs import Inputs
from kgbuild.extract.tables.spans import KINDS
from kgbuild.extract.tables.tallies import POOLED
from kgbuild.layout import Relation

# A method is named by a label and by what that label extends, and a subset may have two names.
POINTERS = ("label", "base", "dataset", "metric", "subset", "subset2")
FLAGS = ("score", "own", "ablation", "lower", "dev", "train")
NAME_KINDS = ("dataset", "metric", "own", "other")
NOTHING, ELSEWHERE = 0, 1  # every score's first options: no name, and one that is not offered
SPECIAL = 2
SHORTLIST = 16

_WIDE, _NARROW = 96, 64
_ROUNDS = 2
_DROPOUT, _BAG_DROPOUT, _TABLE_DROPOUT = 0.1, 0.05, 0.2
_NEVER = -1e4

Batch = dict[str, Tensor]  # the fields of `Inputs`


def tensors_of(inputs: Inputs, device: torch.device) -> Batch:
    arrays = inputs._asdict()
    tensors = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
    return {name: t.float() if t.is_floating_point() else t for name, t in tensors.items()}


def fact_counts(inputs: Inputs) -> dict[str, int]:
    arrays = inputs._asdict().items()
    return {name: a.shape[-1] for name, a in arrays if name.endswith(("facts", "links"))}


class Encoded(NamedTuple):
    uses: Tensor
    labels: Tensor
    lines: Tensor
    tables: Tensor
    context: Tensor  # (tables, context, width)
    ranking: Tensor  # log-probabilities: (tables, context, pointers)
    name_kinds: Tensor  # logits


class Options(NamedTuple):
    """What some scores may choose from. They are the same for every member of an ensemble."""

    scores: Tensor
    tables: Tensor
    heading: Tensor  # the rows of `Inputs.headings` that are theirs
    heading_score: Tensor
    span: Tensor  # one for each option that is part of a heading
    span_heading: Tensor
    shortlist: Tensor  # (tables, SHORTLIST): places in the context
    owner: Tensor  # of every option: the special ones, the spans, then the shortlists
    use: Tensor  # offset by SPECIAL


class Pointed(NamedTuple):
    options: list[Tensor]  # log-probabilities, (options, pointers), after each pass
    flags: Tensor  # logits
    conditions: Tensor  # for each heading, the logit that it states a condition


def total(values: Tensor, owners: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, *values.shape[1:]).index_add(0, owners, values)


def _mean(values: Tensor, owners: Tensor, count: int) -> Tensor:
    sizes = torch.bincount(owners, minlength=count).clamp(min=1)
    return total(values, owners, count) / sizes[:, None]


def most(values: Tensor, owners: Tensor, count: int) -> Tensor:
    index = owners.view(-1, *[1] * (values.dim() - 1)).expand_as(values)
    empty = values.new_zeros(count, *values.shape[1:])
    return empty.scatter_reduce(0, index, values, "amax", include_self=False)


def _log_softmax(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    logits = logits - most(logits.detach(), owners, count)[owners]
    return logits - _at(total(logits.exp(), owners, count).log(), owners)


def _at(values: Tensor, index: Tensor) -> Tensor:
    """As `values[index]`, with a much faster gradient."""
    return values.index_select(0, index.flatten()).view(*index.shape, *values.shape[1:])


def _runs(counts: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
    """The items of the chosen lists, and for each which of them it is in."""
    sizes = counts[chosen]
    owners = torch.repeat_interleave(sizes)
    shifts = (counts.cumsum(0) - counts)[chosen] - (sizes.cumsum(0) - sizes)
    return torch.arange(len(owners), device=counts.device) + shifts[owners], owners


def shortlist(ranking: Tensor) -> Tensor:
    best = ranking.amax(dim=2)
    return best.topk(min(SHORTLIST, best.shape[1]), dim=1).indices


def options_of(batch: Batch, scores: Tensor, shortlisted: Tensor) -> Options:
    tables = batch["line_table"][batch["score_lines"][scores, 0]]
    heading, heading_score = _runs(batch["heading_counts"], scores)
    span, span_heading = _runs(batch["span_counts"], batch["headings"][heading, 0])
    each = torch.arange(len(scores), device=scores.device)
    listed = batch["context"].gather(1, shortlisted)[tables]
    owner = [each.repeat_interleave(SPECIAL), heading_score[span_heading]]
    owner.append(each.repeat_interleave(listed.shape[1]))
    special = torch.arange(SPECIAL, device=scores.device).repeat(len(scores))
    uses = [special, batch["span_use"][span] + SPECIAL, listed.flatten() + SPECIAL]
    places = (heading, heading_score, span, span_heading, shortlisted)
    return Options(scores, tables, *places, torch.cat(owner), torch.cat(uses))


class _Mix(nn.Module):
    """Several vectors into one."""

    def __init__(self, given: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(given, _WIDE), nn.Linear(_WIDE, _WIDE)
        self.norm = nn.LayerNorm(_WIDE)

    def forward(self, *parts: Tensor, onto: Tensor | float = 0.0) -> Tensor:
        hidden = self.first(torch.cat(parts, dim=-1)).relu()
        mixed = self.second(functional.dropout(hidden, _DROPOUT, self.training))
        normed: Tensor = self.norm(mixed + onto)
        return normed


class _Round(nn.Module):
    """Lines, tables and labels tell each other what they hold."""

    def __init__(self) -> None:
        super().__init__()
        self.line, self.table, self.label = _Mix(5 * _WIDE), _Mix(5 * _WIDE), _Mix(5 * _WIDE)
        self.attention = nn.Linear(_WIDE, 1)

    def forward(self, batch: Batch, state: Encoded, wholes: Tensor) -> Encoded:
        labels, lines, tables, context = state.labels, state.lines, state.tables, state.context
        line, label = batch["members"].T
        held = _mean(_at(labels, label), line, len(lines))
        of_table = _at(tables, batch["line_table"])
        neighbours = held.roll(1, 0), held.roll(-1, 0)
        lines = self.line(lines, held, *neighbours, of_table, onto=lines)
        weights = self.attention(context).masked_fill(batch["context"][..., None] < 0, _NEVER)
        tables = self.table(
            tables,
            _mean(lines, batch["line_table"], len(tables)),
            most(labels, batch["label_table"], len(tables)),
            (weights.softmax(dim=1) * context).sum(dim=1),
            tables.mean(dim=0).expand_as(tables),
            onto=tables,
        )
        labels = self.label(
            labels,
            _at(lines, batch["label_lines"]).flatten(1),
            _at(tables, batch["label_table"]),
            _at(_mean(labels, wholes, len(batch["name_facts"])), wholes),
            onto=labels,
        )
        return state._replace(labels=labels, lines=lines, tables=tables)


class _Pass(nn.Module):
    """One look at every option. A later pass sees what the one before chose."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(_WIDE, 2 * _NARROW)
        self.heading = nn.Linear(_WIDE, _NARROW)
        self.out = nn.Linear(_NARROW, len(POINTERS))

    def forward(self, options: Options, keys: Tensor, scores: Tensor, headings: Tensor) -> Tensor:
        shift, scale = _at(self.query(scores), options.owner).chunk(2, dim=1)
        before = SPECIAL * len(scores)
        spans = _at(self.heading(headings), options.span_heading)
        spans = functional.pad(spans, (0, 0, before, len(keys) - before - len(spans)))
        logits = self.out((keys * (1 + scale) + shift + spans).relu())
        return _log_softmax(logits, options.owner, len(scores))


class Network(nn.Module):
    def __init__(self, facts: dict[str, int]) -> None:
        """`facts` are the `fact_counts` of its inputs."""
        super().__init__()
        pointers, links = len(POINTERS), facts["label_links"] + facts["line_links"]
        self.name = _Mix(facts["bag_facts"] + 2 * POOLED + facts["name_facts"])
        self.name_kinds = nn.Linear(_WIDE, len(NAME_KINDS))
        self.use = _Mix(_WIDE + 2 * len(NAME_KINDS) + 2 * POOLED + facts["use_facts"])
        self.label = _Mix(2 * _WIDE + POOLED + facts["label_facts"] + 3 * len(NAME_KINDS))
        self.line = _Mix(facts["line_facts"])
        self.table = _Mix(3 * POOLED + facts["table_facts"])
        self.rounds = nn.ModuleList(_Round() for _ in range(_ROUNDS))
        self.context = _Mix(3 * _WIDE + links)
        self.rank, self.rerank = nn.Linear(_WIDE, pointers), nn.Linear(_WIDE, pointers)
        self.across = nn.Linear(5 * pointers, _WIDE)
        self.relation = nn.Linear(len(Relation) + 3, _WIDE)
        self.heading = nn.Linear(_WIDE, _WIDE)
        self.score = _Mix(5 * _WIDE + facts["score_facts"])
        self.informed = _Mix(2 * _WIDE)
        self.special = nn.Parameter(torch.randn(SPECIAL, _NARROW) * 0.5)
        self.span_key = nn.Linear(_WIDE, _NARROW)
        self.span_facts = nn.Linear(len(KINDS) + 3, _NARROW)
        self.context_key = nn.Linear(_WIDE + pointers, _NARROW)
        self.link_key = nn.Linear(2 * links, _NARROW)
        self.passes = nn.ModuleList([_Pass(), _Pass()])
        self.chosen = nn.Linear(_NARROW, 16)
        self.revised = _Mix(3 * _WIDE + 16 * pointers)
        self.heading_chosen = nn.Linear(2 * pointers, _WIDE)
        self.option_chosen = nn.Linear(pointers, _NARROW)
        self.flags = nn.Linear(_WIDE, len(FLAGS))
        self.condition = nn.Linear(_WIDE, 1)

    def _bags(self, batch: Batch) -> tuple[Tensor, ...]:
        """The tallies of each kind of bag."""
        names, uses, labels, tables = (
            len(batch[field]) for field in ("name_facts", "use_name", "label_table", "context")
        )
        bags = batch["bag_facts"]
        if self.training:
            # Without its spelling, a name has to be known by its place, as a new one is.
            bags = bags * (torch.rand(len(bags), 1, device=bags.device) > _BAG_DROPOUT)
        spelling, *others = torch.split(bags, [*[names] * 3, uses, uses, labels, tables, tables, 1])
        return spelling, *(each[:, :POOLED] for each in others)

    def encode(self, batch: Batch) -> Encoded:
        spelling, around, topic, in_caption, nearby, printed, *of_tables = self._bags(batch)
        caption, citing, paper = of_tables
        names = self.name(spelling, around, topic, batch["name_facts"])
        name_kinds = self.name_kinds(names)
        kinds = torch.cat([name_kinds.sigmoid(), name_kinds.softmax(dim=0)], dim=1)
        use_name, count = batch["use_name"], len(batch["label_table"])
        named = _at(names, use_name)
        uses = self.use(
            named, _at(kinds, use_name), in_caption, nearby, batch["use_facts"], onto=named
        )
        span_label = torch.repeat_interleave(batch["span_counts"])
        span_name = use_name[batch["span_use"]]
        whole = batch["span_use"][batch["span_counts"].cumsum(0) - batch["span_counts"]]
        offered = kinds.detach()[use_name[batch["context"]]]
        labels = self.label(
            _at(uses, whole),
            _mean(_at(uses, batch["span_use"]), span_label, count),
            most(_at(name_kinds.sigmoid(), span_name), span_label, count),
            (batch["label_links"][..., :1] * offered[batch["label_table"]]).amax(dim=1),
            printed,
            batch["label_facts"],
        )
        tables = self.table(caption, citing, paper.expand_as(caption), batch["table_facts"])
        tables = functional.dropout(tables, _TABLE_DROPOUT, self.training)
        context = _at(uses, batch["context"].clamp(min=0))
        state = Encoded(uses, labels, self.line(batch["line_facts"]), tables, context, *[kinds] * 2)
        for round_ in self.rounds:
            state = round_(batch, state, use_name[whole])
        as_headings = _mean(_at(state.labels, span_label), span_name, len(names))
        context, ranking = self._rank(batch, state, as_headings)
        return state._replace(context=context, ranking=ranking, name_kinds=name_kinds)

    def _rank(self, batch: Batch, state: Encoded, as_headings: Tensor) -> tuple[Tensor, Tensor]:
        """Twice, since a table is likely to be on what its neighbours are on."""
        absent = batch["context"][..., None] < 0
        names = batch["use_name"][batch["context"].clamp(min=0)]
        count = len(state.tables)
        context = self.context(
            state.context,
            state.tables[:, None].expand_as(state.context),
            _at(as_headings, names),
            most(batch["label_links"], batch["label_table"], count),
            most(batch["line_links"], batch["line_table"], count),
            onto=state.context,
        )
        first = self.rank(context).masked_fill(absent, _NEVER)
        chances = first.softmax(dim=1)
        index = names[..., None].expand_as(chances)
        by_name = chances.new_zeros(count, len(as_headings), len(POINTERS))
        by_name = by_name.scatter_add(1, index, chances)
        others = (by_name.sum(dim=0) - by_name) / max(count - 1, 1)
        beside = functional.pad(by_name, (0, 0, 0, 0, 1, 1))
        seen = [each.gather(1, index) for each in (others, beside[:-2], beside[2:])]
        context = context + self.across(torch.cat([chances, chances.sqrt().detach(), *seen], dim=2))
        ranking = (first + self.rerank(context.relu())).log_softmax(dim=1)
        return context, ranking

    def point(self, batch: Batch, state: Encoded, options: Options) -> Pointed:
        label, relation, distance = batch["headings"][options.heading].T
        count, owner = len(options.scores), options.heading_score
        bits = relation[:, None] >> torch.arange(len(Relation), device=label.device) & 1
        steps = distance[:, None] > torch.arange(3, device=label.device)
        headings = _at(self.heading(state.labels), label)
        headings = (headings + 2 * self.relation(torch.cat([bits, steps], dim=1).float())).relu()
        above = bits[:, :1]
        scores = self.score(
            total(headings * above, owner, count) / 2,
            total(headings * (1 - above), owner, count) / 2,
            _at(state.lines, batch["score_lines"][options.scores]).flatten(1),
            _at(state.tables, options.tables),
            batch["score_facts"][options.scores],
        )
        headings = self.informed(headings, _at(scores, owner), onto=headings)
        keys = self._keys(batch, state, options, label, above)
        first = self.passes[0](options, keys, scores, headings)
        chances = first.exp()
        chosen = total(chances[..., None] * self.chosen(keys)[:, None], options.owner, count)
        spans = chances[SPECIAL * count :][: len(options.span)]
        by_heading = total(spans, options.span_heading, len(headings))
        named = (by_heading[:, POINTERS.index(pointer), None] for pointer in ("label", "metric"))
        named_by = (total(chance * headings, owner, count) for chance in named)
        scores = self.revised(scores, chosen.flatten(1), *named_by, onto=scores)
        # The labels of one column or row mostly say the same kind of thing.
        line = batch["label_lines"][label].gather(1, 1 - above)[:, 0]
        by_line = _at(_mean(by_heading, line, len(state.lines)), line)
        headings = headings + self.heading_chosen(torch.cat([by_heading, by_line], dim=1))
        second = self.passes[1](options, keys + self.option_chosen(chances), scores, headings)
        return Pointed([first, second], self.flags(scores), self.condition(headings.relu())[:, 0])

    def _keys(
        self, batch: Batch, state: Encoded, options: Options, label: Tensor, above: Tensor
    ) -> Tensor:
        count, tables = len(options.scores), options.tables
        place = batch["span_place"][options.span]
        col, part, parts = batch["score_places"][options.scores][options.heading_score].T
        offset = col - batch["label_offset"][label]
        part, parts, offset = (each[options.span_heading] for each in (part, parts, offset))
        fits = [(place == part) & (parts > 1), place == part, place == offset]
        kinds = functional.one_hot(batch["span_kind"][options.span], len(KINDS))
        spans = _at(self.span_key(state.uses), batch["span_use"][options.span])
        spans = spans + 2 * self.span_facts(torch.cat([kinds, torch.stack(fits, 1)], 1).float())
        context = torch.cat([state.context, state.ranking.clamp(min=-12) / 4], dim=2)
        index = options.shortlist[..., None].expand(-1, -1, context.shape[2])
        listed = _at(self.context_key(context.gather(1, index)), tables)
        places = options.shortlist[tables]
        of_labels = batch["label_links"][label[:, None], places[options.heading_score]]
        links = [
            most(of_labels * side[..., None], options.heading_score, count)
            for side in (above, 1 - above)
        ]
        links += [
            batch["line_links"][lines[:, None], places]
            for lines in batch["score_lines"][options.scores].T
        ]
        listed = listed + 2 * self.link_key(torch.cat(links, dim=2))
        return torch.cat([self.special.repeat(count, 1), spans, listed.flatten(0, 1)])
