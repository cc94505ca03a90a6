// Fictional articles, written by a language model for this page.

const ferry = {
  title: "Ferry runs aground off Skerrow Point, 214 rescued",
  text:
    "A passenger ferry ran aground off Skerrow Point on Monday morning in thick fog. The coastguard took all 214 " +
    "people off the Maren Isle by lifeboat, and three were treated for minor injuries. Operator Northsound " +
    "Ferries has suspended the route while divers inspect the hull.",
};
const lifeboats = {
  title: "Lifeboats evacuate Maren Isle after grounding in fog",
  text:
    "All 214 passengers and crew are safe after a Northsound ferry struck rocks near Skerrow Point on Monday. " +
    "Three people had cuts and bruises, coastguard officer Elin Sandvik said. The Maren Isle will be towed to " +
    "Port Hallam once the fog lifts and its hull has been checked.",
};
const aldwickFire = {
  title: "Fire destroys warehouse in Aldwick",
  text:
    "About 60 firefighters fought a blaze at the Corbin Paper warehouse on Tanner Street in Aldwick on Monday " +
    "night. The roof collapsed shortly before midnight, fire chief Rosa Imber said. Nobody was hurt, and " +
    "investigators have not yet found the cause.",
};
const brentonFire = {
  title: "Fire destroys warehouse in Brenton",
  text:
    "Some 35 firefighters were called to a blaze at the Oakhall Furniture warehouse on Canal Road in Brenton early " +
    "on Thursday. Part of the roof collapsed and a guard was hurt, fire chief Alan Pryce said. Investigators " +
    "suspect that arson was the cause.",
};
const recall = {
  title: "Voltique recalls 86,000 scooters over battery fires",
  text:
    "Voltique is recalling 86,000 Glide electric scooters because their batteries can overheat while charging. " +
    "The company knows of 17 fires, none of which caused injuries. Owners should stop using the scooters and " +
    "will get a replacement battery free of charge.",
};
const recallReprint = {
  title: "Scooter maker issues recall",
  text: `(Coast Wire) ${recall.text} Shares in Voltique fell 6%.`,
};
const cupFinal = {
  title: "Ashgrove Rovers beat Millbank 3-1 to win the cup",
  text:
    "Ashgrove Rovers won the Coastal Cup on Saturday, beating Millbank 3-1 in front of 28,000 fans. Striker Kofi " +
    "Brandt scored twice in the second half to give the football club its first trophy in 19 years. Coach Dara " +
    "Quinlan called it the best match of the season.",
};
const tennisFinal = {
  title: "Teenager Petrakis wins Solden Open in five sets",
  text:
    "Nikos Petrakis saved three match points to beat top seed Luca Amberg in the final of the Solden Open on " +
    "Sunday. The tennis player, who is 18, had never won a tournament before. He served 31 aces and climbs to " +
    "twelfth in the world rankings.",
};
const rateRise = {
  title: "Bank of Arden raises interest rate to 4.75%",
  text:
    "The Bank of Arden raised its main interest rate by a quarter point to 4.75% on Thursday. Governor Miriam " +
    "Stroud told investors that inflation was still too high. Bond prices fell, and the largest lenders put up " +
    "their mortgage rates within hours.",
};

export const PAIRS = [
  { name: "One event, two reporters", a: ferry, b: lifeboats },
  { name: "Look-alike events", a: aldwickFire, b: brentonFire },
  { name: "A wire reprint", a: recall, b: recallReprint },
  { name: "Only the topic", a: cupFinal, b: tennisFinal },
  { name: "Unrelated", a: rateRise, b: tennisFinal },
];

const aldwickAftermath = {
  title: "Roof collapses in Tanner Street blaze",
  text:
    "The Corbin Paper warehouse in Aldwick burned down on Monday night despite the efforts of 60 firefighters. " +
    "Fire chief Rosa Imber said no one was inside the Tanner Street building when its roof fell in.",
};
const recallAdvice = {
  title: "Stop charging your Glide scooter, says Voltique",
  text:
    "Seventeen battery fires have led Voltique to recall its Glide electric scooter. The recall covers 86,000 " +
    "scooters, and the company will replace each battery for free.",
};

export const FEED = [
  [ferry, "Coast Wire", "2025-05-05"],
  [recall, "Market Daily", "2025-05-05"],
  [ferry, "Aldwick Courier", "2025-05-05"],
  [lifeboats, "Island Post", "2025-05-05"],
  [recallAdvice, "Gadget Desk", "2025-05-05"],
  [aldwickFire, "Aldwick Courier", "2025-05-05"],
  [recallReprint, "Hill Gazette", "2025-05-06"],
  [aldwickAftermath, "Coast Wire", "2025-05-06"],
  [brentonFire, "Hill Gazette", "2025-05-08"],
  [rateRise, "Market Daily", "2025-05-08"],
  [cupFinal, "Sport Line", "2025-05-10"],
  [tennisFinal, "Sport Line", "2025-05-11"],
].map(([article, source, published], index) => ({ id: `n${index + 1}`, ...article, source, published }));
