"""Several editors at once: no correction that was acknowledged is lost, and an undo is exact or refused."""

import random
from collections import Counter

import pytest

from samestory.collection import Collection, Destination, Editor, Filter, Listing, Paging
from samestory.errors import ConflictError, NotFoundError
from tests.news import FEED


class Desk:
    def __init__(self, store, seed):
        self.wire, self.chance, self.seen = Collection(store, "wire"), random.Random(seed), Counter()
        self.wire.configure(auto_merge=bool(seed % 2))
        self.screens = {name: ({}, {}) for name in ("Ada", "Bo", "Cy")}  # places and revisions, as last read
        self.made = {}  # by correction: where it found its articles, and where it put them
        self.undone, self.taken_down, self.editor = set(), set(), "Ada"

    def places(self):
        return {each.id: each.story for each in self.wire.articles(Filter(), Paging(1000)).items}

    def look(self):
        cards = self.wire.stories(Listing(Filter(), limit=1000)).items
        self.screens[self.editor] = self.places(), {each.id: each.revision for each in cards}

    def add(self):
        number, article = self.chance.randrange(40), self.chance.choice(FEED)
        record = {"id": str(number), "title": f"{article['title']}, says witness {number}"}
        [outcome] = self.wire.add([record]).outcomes
        assert (getattr(outcome, "status", None) == "suppressed") == (record["id"] in self.taken_down)

    def delete(self):
        article, suppress = str(self.chance.randrange(40)), self.chance.random() < 0.5
        self.wire.delete_article(article, suppress)
        self.taken_down |= {article} if suppress else set()
        for found, _ in self.made.values():
            found.pop(article, None)

    def correct(self):
        shown, revisions = self.screens[self.editor]
        if len(revisions) < 2:
            self.look()
            return
        (one, other), before = self.chance.sample(list(revisions), 2), self.places()
        editor = Editor(self.editor, seen={each: revisions[each] for each in (one, other)})
        moved = [each for each in shown if shown[each] == one]
        if self.chance.random() < 0.3:
            reply, moved = self.wire.merge(one, other, editor), [x for x in before if before[x] == one]
            # Whatever came since the editor looked, no other editor had put there.
            assert not (set(moved) - shown.keys()) & self.standing().keys()
        else:
            moved = self.chance.sample(moved, min(2, len(moved)))
            reply = self.wire.move(
                moved,
                self.chance.choice([Destination(other), Destination(), Destination(one, None, True)]),
                editor,
            )
        assert all(before[each] == shown[each] for each in moved if each in shown)
        self.made.setdefault(reply.correction, ({x: before[x] for x in moved}, self.places()[moved[0]]))
        self.look()

    def undo(self):
        correction, before = (
            self.chance.choice([x for x in self.made if x not in self.undone] or ["0"]),
            self.places(),
        )
        try:
            self.wire.undo(correction, self.editor)
        except ConflictError:
            assert self.places() == before
            raise
        assert self.places() == before | self.made[correction][0]
        self.undone.add(correction)

    def standing(self):
        return {
            x: story for key, (found, story) in self.made.items() if key not in self.undone for x in found
        }

    def act(self):
        self.editor = self.chance.choice(list(self.screens))
        [action] = self.chance.choices(
            [self.add, self.look, self.correct, self.undo, self.delete], [6, 3, 6, 3, 1]
        )
        try:
            action()
            self.seen[action.__name__] += 1
        except (ConflictError, NotFoundError) as error:
            self.seen[error.code] += 1


@pytest.mark.parametrize("seed", [0, 1])
def test_no_correction_is_lost_and_every_undo_is_exact_or_refused(store, seed):
    desk = Desk(store, seed)
    for _ in range(220):
        desk.act()
        places = desk.places()
        assert desk.standing().items() <= places.items()
        assert desk.taken_down.isdisjoint(places)
    listed = {each.id: bool(each.undone) for each in desk.wire.corrections(1000).items}
    assert listed == {key: key in desk.undone for key, (found, _) in desk.made.items() if found}
    assert all(desk.seen[each] for each in ("correct", "undo", "story_changed", "correction_superseded"))
