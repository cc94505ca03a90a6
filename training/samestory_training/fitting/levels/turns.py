"""Words of a headline that announce a turn in a story, by kind. Model-written, and English only."""

from samestory.scoring.bundles.manifest import Turn

_WORDS = {
    "denial": """
        aren't debunked debunks denial denied denies deny denying didn't dismisses doesn't false hasn't hoax
        isn't never no not rebuts refute refutes untrue wasn't won't
    """,
    "ahead": """
        ahead_of await awaits braces considering considers could countdown due expect expected expects eyes
        headed heads likely looms may might mulls near nears planning plans poised prepares preparing preview
        readies readying reportedly rumor rumored rumors rumour rumoured scheduled set_for set_to talks
        threaten threatens to_announce to_attempt to_begin to_consider to_debate to_decide to_discuss to_hear
        to_meet to_report to_resume to_rule to_testify to_unveil to_visit to_vote tomorrow upcoming weighs
        will would
    """,
    "arrest": """
        apprehended arrest arrested arrests capture captured caught custody detain detained detains held
        nabbed recaptured surrenders suspect suspects
    """,
    "charge": "arraigned charged charges indicted indictment indicts pleads prosecuted",
    "verdict": "acquits acquitted convicted convicts fined guilty jailed jails sentence sentenced verdict",
    "suit": "lawsuit sue sued sues suit",
    "probe": "inquiry investigate investigates investigating investigation probe probes subpoena",
    "more": """
        additional adds another deepens expand expanded expands extended extends further grows more second
        sweetens toll widen widened widens
    """,
    "refusal": """
        ban banned bans barred block blocked blocks called_off calls_off canceled cancelled cancels collapses
        defeated delayed delays fail failed fails freezes halt halted halts loses postponed postpones pulls
        refuses reject rejected rejection rejects scrapped scraps shuts stops strikes_down struck_down suspend
        suspended suspends thrown_out throws_out turns_down vetoed vetoes voted_down votes_down withdraws
    """,
    "assent": """
        accepts allowed allows approval approve approved approves backs cleared clears go-ahead go_ahead
        granted grants green_light lets okays passed passes proceed signed signs upheld upholds
    """,
    "reversal": """
        appeal appeals backs_down backtracks ends fixed fixes lifted lifts overturn overturned overturns
        patches quashed reinstated reinstates reopened reopens restored restores resume resumed resumes
        retracts reversal reversed reverses revives u-turn u-turns
    """,
    "found": """
        alive been_found body_found found_alive found_dead found_safe freed is_found located recovered rescued
        reunited safe survives survivor unharmed
    """,
    "search": """
        abducted disappears feared hunt kidnapped lost manhunt missing search searching stuck trapped
        unaccounted vanishes
    """,
    "death": "body dead deadly death died dies fatal killed killing kills",
    "exit": "fired ousted quits resign resignation resigned resigns sacked",
    "reaction": """
        apologises apologizes apology blasts condemns criticises criticizes defends mourn mourns reacts
        responds slams sorry tribute tributes urges warns
    """,
    "named": "identified identifies named",
}
_SEQUELS = {
    "ahead": ["assent", "denial", "refusal", "verdict"],
    "arrest": ["charge"],
    "assent": ["refusal"],
    "charge": ["verdict"],
    "death": ["arrest", "named"],
    "refusal": ["assent", "reversal"],
    "search": ["death", "found"],
}
TURNS = {
    kind: Turn(words=" ".join(words.split()), sequels=_SEQUELS.get(kind, []))
    for kind, words in _WORDS.items()
}
