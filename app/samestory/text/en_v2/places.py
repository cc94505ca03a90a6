"""The ways in which headlines name one place: the country, its people, its capital, an abbreviation."""

# A name of several words is listed by the word that sets it apart.
_PLACES = """
    afghanistan afghan afghans kabul, albania albanian tirana, algeria algerian algiers, angola angolan,
    argentina argentine argentinian aires, armenia armenian yerevan, australia australian australians aussie
    canberra, austria austrian vienna, azerbaijan azerbaijani azeri baku, bahrain bahraini manama,
    bangladesh bangladeshi dhaka, belarus belarusian minsk, belgium belgian brussels, bolivia bolivian,
    bosnia bosnian sarajevo, botswana gaborone, brazil brazilian brazilians brasilia, britain british briton
    britons brits uk london england, bulgaria bulgarian, burundi burundian, cambodia cambodian phnom,
    cameroon cameroonian yaounde, canada canadian canadians ottawa, chile chilean, china chinese beijing,
    colombia colombian bogota, congo congolese drc kinshasa, croatia croatian croat zagreb, cuba cuban havana,
    cyprus cypriot nicosia, czechia czech czechs prague, denmark danish danes copenhagen,
    ecuador ecuadorian ecuadorean quito, egypt egyptian egyptians cairo, emirates emirati uae dhabi,
    eritrea eritrean asmara, estonia estonian tallinn, ethiopia ethiopian ababa, europe european eu,
    fiji fijian suva, finland finnish finns helsinki, france french paris, germany german germans berlin,
    ghana ghanaian accra, greece greek greeks athens, guatemala guatemalan, haiti haitian,
    honduras honduran tegucigalpa, hungary hungarian budapest, iceland icelandic reykjavik,
    india indian indians delhi, indonesia indonesian jakarta, iran iranian iranians tehran,
    iraq iraqi iraqis baghdad, ireland irish dublin, israel israeli israelis, italy italian italians rome,
    jamaica jamaican, japan japanese tokyo, jordanian amman, kazakhstan kazakh astana,
    kenya kenyan kenyans nairobi, korea korean koreans seoul pyongyang dprk, kosovo kosovan pristina,
    kuwait kuwaiti, kyrgyzstan kyrgyz bishkek, laos lao vientiane, latvia latvian riga,
    lebanon lebanese beirut, liberia liberian monrovia, libya libyan tripoli, lithuania lithuanian vilnius,
    macedonia macedonian skopje, madagascar malagasy antananarivo, malawi malawian lilongwe,
    malaysia malaysian lumpur, mali malian bamako, malta maltese valletta, mexico mexican mexicans,
    moldova moldovan chisinau, mongolia mongolian ulaanbaatar, montenegro montenegrin podgorica,
    morocco moroccan rabat, mozambique mozambican maputo, myanmar burma burmese naypyidaw,
    namibia namibian windhoek, nepal nepali nepalese kathmandu, netherlands dutch holland amsterdam,
    nicaragua nicaraguan managua, niger nigerien niamey, nigeria nigerian nigerians abuja,
    norway norwegian norwegians oslo, oman omani muscat, pakistan pakistani pakistanis islamabad,
    palestine palestinian palestinians, panama panamanian, paraguay paraguayan asuncion, peru peruvian lima,
    philippines philippine filipino filipinos manila, poland polish poles warsaw, portugal portuguese lisbon,
    qatar qatari doha, romania romanian bucharest, russia russian russians moscow kremlin,
    rwanda rwandan kigali, saudi saudis riyadh, scotland scottish scots edinburgh, senegal senegalese dakar,
    serbia serbian serb serbs belgrade, singapore singaporean, slovakia slovak bratislava,
    slovenia slovenian ljubljana, somalia somali mogadishu, spain spanish spaniard spaniards madrid,
    lanka lankan colombo, sudan sudanese khartoum, sweden swedish swedes stockholm, switzerland swiss bern,
    syria syrian syrians damascus, taiwan taiwanese taipei, tajikistan tajik dushanbe,
    tanzania tanzanian dodoma, thailand thai bangkok, tunisia tunisian tunis,
    turkey turkish turks turkiye ankara, uganda ugandan kampala, ukraine ukrainian ukrainians kyiv kiev,
    uruguay uruguayan montevideo, usa america american americans, uzbekistan uzbek tashkent,
    venezuela venezuelan caracas, vietnam vietnamese hanoi, wales welsh cardiff,
    yemen yemeni sanaa, zambia zambian lusaka, zealand zealander zealanders nz kiwi kiwis wellington,
    zimbabwe zimbabwean harare,
    alabama ala, arizona ariz, california calif californian, colorado colo, connecticut conn, florida fla,
    georgia ga, kansas kan, kentucky ky, maryland md, michigan mich, minnesota minn, nebraska neb, nevada nev,
    oklahoma okla, pennsylvania pa, tennessee tenn, texas texan tx, virginia va, wisconsin wis,
    philadelphia philly, york ny nyc, republican republicans gop, democrat democrats democratic dem dems
"""
# The alias is short and in capitals, so that it is no other word's.
PLACES = {word: f"P{number}" for number, place in enumerate(_PLACES.split(",")) for word in place.split()}
