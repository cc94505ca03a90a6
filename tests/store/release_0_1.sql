-- A database as samestory 0.1 wrote it. Never regenerate it: every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE samestory_articles (
	"key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	collection INTEGER NOT NULL,
	story INTEGER NOT NULL,
	id TEXT NOT NULL,
	digest BLOB NOT NULL,
	arrived DOUBLE NOT NULL,
	dated BOOLEAN NOT NULL,
	starts DOUBLE NOT NULL,
	ends DOUBLE NOT NULL,
	updated DOUBLE,
	manual BOOLEAN NOT NULL,
	relation TEXT NOT NULL,
	"match" TEXT,
	probability DOUBLE,
	url TEXT,
	title TEXT NOT NULL,
	text TEXT NOT NULL,
	FOREIGN KEY(collection) REFERENCES samestory_collections ("key") ON DELETE CASCADE,
	FOREIGN KEY(story) REFERENCES samestory_stories ("key") ON DELETE CASCADE
);
INSERT INTO "samestory_articles" VALUES(1,1,1,'ferry',X'981C03C37201328F026B1B1FA4465640',1.79818004228847432134e+09,0,1.79818004228847432134e+09,1.79818004228847432134e+09,1714557600.0,0,'new',NULL,NULL,'https://example.org/ferry','Kirkwall ferry runs aground off Shapinsay with 84 aboard','The ferry Earl Thorvald ran aground off Shapinsay on Tuesday morning with 84 passengers aboard, Orkney coastguards said. Lifeboats from Kirkwall and Stromness took everyone off within three hours, and nobody was hurt. Captain Moira Flett told investigators that the steering failed in thick fog near Helliar Holm. The operator, Northisles Ferries, has suspended the route until Friday.');
INSERT INTO "samestory_articles" VALUES(2,1,2,'strike',X'D40A4339A451AA4D3DD2D3AB274E0E00',1.79818004232380414001e+09,1,1714521600.0,1714608000.0,NULL,0,'new',NULL,NULL,NULL,'Lisbon tram drivers call 48-hour strike over night shifts','');
INSERT INTO "samestory_articles" VALUES(3,1,2,'fossil',X'03BEE523C03782F2BE5C9A4EBEDA6C02',1.79818004232798838619e+09,0,1.79818004232798838619e+09,1.79818004232798838619e+09,NULL,1,'new',NULL,NULL,NULL,'Schoolgirl finds pterosaur jaw in Queensland quarry','');
CREATE TABLE samestory_collections (
	"key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL,
	model TEXT NOT NULL,
	method TEXT NOT NULL,
	threshold DOUBLE,
	window_hours DOUBLE,
	retention_days DOUBLE,
	model_version TEXT NOT NULL,
	index_format INTEGER NOT NULL,
	reindexed_to BIGINT
);
INSERT INTO "samestory_collections" VALUES(1,'wire','news','fast',NULL,NULL,NULL,'22ad10482431dd09',1,NULL);
CREATE TABLE samestory_postings (
	collection INTEGER NOT NULL,
	term BIGINT NOT NULL,
	at BIGINT NOT NULL,
	article INTEGER NOT NULL,
	weight SMALLINT NOT NULL,
	PRIMARY KEY (collection, term, at, article),
	FOREIGN KEY(article) REFERENCES samestory_articles ("key") ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "samestory_postings" VALUES(1,30737690278462423,1798180042,3,4443);
INSERT INTO "samestory_postings" VALUES(1,237160705074413672,1798180042,1,689);
INSERT INTO "samestory_postings" VALUES(1,527606515743173233,1798180042,1,903);
INSERT INTO "samestory_postings" VALUES(1,580087907554581740,1714521600,2,2466);
INSERT INTO "samestory_postings" VALUES(1,682895904398123469,1798180042,1,490);
INSERT INTO "samestory_postings" VALUES(1,1008824196762564197,1798180042,1,1767);
INSERT INTO "samestory_postings" VALUES(1,1431607823445498197,1714521600,2,1664);
INSERT INTO "samestory_postings" VALUES(1,1630579514106748014,1714521600,2,2440);
INSERT INTO "samestory_postings" VALUES(1,1766800354257377237,1798180042,1,1737);
INSERT INTO "samestory_postings" VALUES(1,1844693565758727525,1798180042,1,1568);
INSERT INTO "samestory_postings" VALUES(1,1916217102923974977,1798180042,1,3257);
INSERT INTO "samestory_postings" VALUES(1,2204274162213098392,1798180042,3,4283);
INSERT INTO "samestory_postings" VALUES(1,2305249008497615804,1798180042,1,522);
INSERT INTO "samestory_postings" VALUES(1,2331425030784211975,1798180042,1,2434);
INSERT INTO "samestory_postings" VALUES(1,2612468459351897711,1798180042,1,1435);
INSERT INTO "samestory_postings" VALUES(1,2862731766314126066,1798180042,3,4472);
INSERT INTO "samestory_postings" VALUES(1,2966334436550237735,1714521600,2,3185);
INSERT INTO "samestory_postings" VALUES(1,3024062168190038279,1798180042,1,555);
INSERT INTO "samestory_postings" VALUES(1,3441028896094923858,1798180042,1,1597);
INSERT INTO "samestory_postings" VALUES(1,3559963475364623792,1798180042,1,858);
INSERT INTO "samestory_postings" VALUES(1,3574014126451246090,1798180042,3,1427);
INSERT INTO "samestory_postings" VALUES(1,3850450180892910110,1714521600,2,1763);
INSERT INTO "samestory_postings" VALUES(1,3850450180892910110,1798180042,1,537);
INSERT INTO "samestory_postings" VALUES(1,4202624090943812162,1798180042,1,1204);
INSERT INTO "samestory_postings" VALUES(1,4696857617334729302,1798180042,1,3266);
INSERT INTO "samestory_postings" VALUES(1,4798648295365915624,1798180042,3,4478);
INSERT INTO "samestory_postings" VALUES(1,4895539438999529019,1714521600,2,5433);
INSERT INTO "samestory_postings" VALUES(1,5172082011370904646,1714521600,2,3448);
INSERT INTO "samestory_postings" VALUES(1,5243833517240629381,1714521600,2,5431);
INSERT INTO "samestory_postings" VALUES(1,5257583423210151233,1798180042,1,1498);
INSERT INTO "samestory_postings" VALUES(1,5296527515190518878,1798180042,1,680);
INSERT INTO "samestory_postings" VALUES(1,5533117096326268443,1798180042,1,1752);
INSERT INTO "samestory_postings" VALUES(1,5697770972097857280,1798180042,1,386);
INSERT INTO "samestory_postings" VALUES(1,5752806094219200553,1798180042,3,4456);
INSERT INTO "samestory_postings" VALUES(1,6123432364131694847,1798180042,1,737);
INSERT INTO "samestory_postings" VALUES(1,6344510016367544584,1798180042,1,1582);
INSERT INTO "samestory_postings" VALUES(1,6560774375913580761,1798180042,1,1422);
INSERT INTO "samestory_postings" VALUES(1,7081223494131017228,1798180042,1,1113);
INSERT INTO "samestory_postings" VALUES(1,7129070263362128047,1798180042,1,511);
INSERT INTO "samestory_postings" VALUES(1,7470951133369459347,1798180042,1,1284);
INSERT INTO "samestory_postings" VALUES(1,7599949901401555804,1798180042,1,415);
INSERT INTO "samestory_postings" VALUES(1,7611470965691619686,1798180042,1,3250);
INSERT INTO "samestory_postings" VALUES(1,7860304456139606959,1714521600,2,1031);
INSERT INTO "samestory_postings" VALUES(1,7868567046889909538,1798180042,1,3300);
INSERT INTO "samestory_postings" VALUES(1,7952651099486459394,1798180042,1,562);
INSERT INTO "samestory_postings" VALUES(1,8126765067239287453,1798180042,1,1883);
INSERT INTO "samestory_postings" VALUES(1,8159462444006465361,1798180042,1,2687);
INSERT INTO "samestory_postings" VALUES(1,8254177177398610046,1798180042,1,437);
INSERT INTO "samestory_postings" VALUES(1,8370387223962023157,1798180042,1,419);
INSERT INTO "samestory_postings" VALUES(1,8391956978127477191,1798180042,1,1472);
INSERT INTO "samestory_postings" VALUES(1,8864323302210582909,1798180042,1,1301);
INSERT INTO "samestory_postings" VALUES(1,8913975078328599716,1798180042,1,1705);
INSERT INTO "samestory_postings" VALUES(1,9053790667580588490,1798180042,1,566);
INSERT INTO "samestory_postings" VALUES(1,9205032674614998724,1798180042,1,870);
CREATE TABLE samestory_schema (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT samestory_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "samestory_schema" VALUES('0001');
CREATE TABLE samestory_stories (
	"key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	collection INTEGER NOT NULL,
	id TEXT NOT NULL,
	updated DOUBLE NOT NULL,
	merged_into INTEGER,
	FOREIGN KEY(collection) REFERENCES samestory_collections ("key") ON DELETE CASCADE,
	FOREIGN KEY(merged_into) REFERENCES samestory_stories ("key") ON DELETE CASCADE
);
INSERT INTO "samestory_stories" VALUES(1,1,'59908d649609433d8587850acf8c1031',1.79818004228847432134e+09,NULL);
INSERT INTO "samestory_stories" VALUES(2,1,'8507b06f396b47da9a0a4233c13bba53',1.79818004233175396918e+09,NULL);
INSERT INTO "samestory_stories" VALUES(3,1,'926f9b9850324f7c94b46f2499262d62',1.79818004232798838619e+09,2);
CREATE UNIQUE INDEX samestory_collections_name ON samestory_collections (name);
CREATE UNIQUE INDEX samestory_stories_id ON samestory_stories (id);
CREATE INDEX samestory_stories_merged ON samestory_stories (merged_into);
CREATE INDEX samestory_stories_order ON samestory_stories (collection, "key");
CREATE INDEX samestory_articles_story_order ON samestory_articles (story, "key");
CREATE INDEX samestory_articles_story_time ON samestory_articles (story, starts);
CREATE INDEX samestory_articles_digest ON samestory_articles (collection, digest, starts);
CREATE INDEX samestory_articles_order ON samestory_articles (collection, "key");
CREATE UNIQUE INDEX samestory_articles_id ON samestory_articles (collection, id);
CREATE INDEX samestory_articles_arrived ON samestory_articles (collection, arrived);
CREATE INDEX samestory_postings_article ON samestory_postings (article);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('samestory_collections',1);
INSERT INTO "sqlite_sequence" VALUES('samestory_stories',3);
INSERT INTO "sqlite_sequence" VALUES('samestory_articles',3);
COMMIT;
