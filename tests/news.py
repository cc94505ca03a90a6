"""Fictional articles: three events, each with two independent reports."""

import random

FERRY = {
    "id": "ferry",
    "title": "Kirkwall ferry runs aground off Shapinsay with 84 aboard",
    "text": "The ferry Earl Thorvald ran aground off Shapinsay on Tuesday morning with 84 passengers "
    "aboard, Orkney coastguards said. Lifeboats from Kirkwall and Stromness took everyone off "
    "within three hours, and nobody was hurt. Captain Moira Flett told investigators that the "
    "steering failed in thick fog near Helliar Holm. The operator, Northisles Ferries, has "
    "suspended the route until Friday.",
}
FERRY_RETOLD = {
    "id": "ferry-retold",
    "title": "84 rescued from grounded Orkney ferry Earl Thorvald",
    "text": "Kirkwall and Stromness lifeboat crews rescued 84 people on Tuesday after the Earl Thorvald "
    "struck rocks near Helliar Holm, off Shapinsay. Northisles Ferries blamed a steering fault and "
    "said sailings would not resume before Friday. Its captain, Moira Flett, was praised by Orkney "
    "coastguards for keeping passengers calm in the fog. There were no injuries on the ferry.",
}
FERRY_REPRINT = FERRY | {"id": "ferry-reprint", "text": FERRY["text"] + " Source: Northline Wire."}
STRIKE = {
    "id": "strike",
    "title": "Lisbon tram drivers call 48-hour strike over night shifts",
    "text": "Tram drivers in Lisbon will strike for 48 hours from Monday after talks with Carrilho "
    "Transportes broke down, union leader Duarte Pimentel announced. The Sitravia union wants a 7 "
    "percent rise for night shifts at the Santo Amaro depot. Mayor Ines Valadares urged both sides "
    "to return to the table.",
}
STRIKE_RETOLD = {
    "id": "strike-retold",
    "title": "No trams in Lisbon on Monday as Sitravia union walks out",
    "text": "Lisbon faces 48 hours without trams from Monday, when drivers of the Sitravia union strike "
    "over pay for night shifts. Duarte Pimentel said Carrilho Transportes had refused a rise of 7 "
    "percent for the Santo Amaro depot. Ines Valadares, the mayor, offered to host new talks.",
}
FOSSIL = {
    "id": "fossil",
    "title": "Schoolgirl finds pterosaur jaw in Queensland quarry",
    "text": "A pterosaur jaw found by 11-year-old Tamsin Okoro in a quarry near Boulia belongs to a new "
    "species, palaeontologists at Curlewis University reported. Professor Hamid Rezvani dated the "
    "fossil to 100 million years ago and estimated a wingspan of six metres.",
}
FEED = [FERRY, STRIKE, FERRY_RETOLD, FOSSIL, FERRY_REPRINT, STRIKE_RETOLD]
STORIES = [["ferry", "ferry-reprint", "ferry-retold"], ["fossil"], ["strike", "strike-retold"]]


def made_up_words(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices("bdfgklmnprtvz", k=4)) + chance.choice("aou") + "k" for _ in range(count)]


def unrelated(count, prefix="other", words=30):
    """Articles that share no term with any other."""
    return [
        {"id": f"{prefix}-{number}", "text": " ".join(made_up_words(f"{prefix}{number}", words))}
        for number in range(count)
    ]


def reprints(article, count):
    """Copies that all differ a little."""
    return [
        article | {"id": f"{article['id']}-{number}", "text": f"{article['text']} Source: desk {word}."}
        for number, word in enumerate(made_up_words(article["id"], count))
    ]
