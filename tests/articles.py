"""Fictional, model-written articles that several tests use."""

FERRY = {
    "title": "Ferry Solveig runs aground off Kestrel Point with 212 aboard",
    "text": "The ferry Solveig ran aground off Kestrel Point in thick fog on Monday, stranding 212 "
    "passengers for six hours. Lifeboats from Port Anwick took everyone ashore and nobody was hurt. "
    "Captain Ingrid Halvorsen told the coastguard that the radar had failed. The owner, Norvane Lines, said "
    "tugs would try to refloat the Solveig at high tide. Sailings to Port Anwick are cancelled until "
    "Thursday.",
}
FERRY_RETOLD = {
    "title": "Passengers rescued after Norvane ship hits rocks in fog",
    "text": "All 212 people on a Norvane Lines ferry were brought to safety on Monday after it struck rocks "
    "near Kestrel Point. The coastguard said the Solveig had lost its radar shortly before the grounding. "
    "Volunteers in Port Anwick opened a school hall for the passengers, and praised Ingrid Halvorsen, the "
    "captain, for keeping them calm.",
}
OTHER_FERRY = {
    "title": "Ferry Maribel runs aground off Dunlin Head with 87 aboard",
    "text": "The ferry Maribel ran aground off Dunlin Head in thick fog on Friday, stranding 87 passengers "
    "for three hours. Lifeboats from Port Ellery took everyone ashore and nobody was hurt. Captain Tomas "
    "Wierzbicki told the coastguard that the radar had failed. The owner, Calder Lines, said tugs would try "
    "to refloat the Maribel at high tide. Sailings to Port Ellery are cancelled until Sunday.",
}
FOOTBALL = {
    "title": "Late header sends Brackwell into the cup final",
    "text": "Brackwell City reached the cup final when their striker Obinna Faraday headed the winning "
    "goal in stoppage time. The manager praised his goalkeeper, who saved a first-half penalty.",
}
TENNIS = {
    "title": "Qualifier stuns top seed in straight sets",
    "text": "Lucia Penhallow beat the world number one 6-4, 7-5 to reach her first tennis quarter-final. She "
    "served eleven aces and broke serve once in each set of the match.",
}
BANK = {
    "title": "Central bank lifts interest rates again",
    "text": "The central bank raised its main rate by half a point to fight inflation. Shares fell, and "
    "economists cut their forecasts for growth and company profits.",
}
