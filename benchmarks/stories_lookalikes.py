"""Fictional articles that look alike: each group has several events of one kind on one day.

An article is a headline and then its paragraphs. Articles with the same letter tell one story.
"""

# Each paragraph is one line.
# ruff: noqa: E501

from tldrbot.values import Article

_FIRES = {
    "a1": """Fire destroys furniture warehouse in Norbury
A large fire destroyed a furniture warehouse in Norbury on Tuesday night, and about 60 firefighters worked until dawn to bring the blaze under control.
Crews were called to the Haldane Furniture building on Canal Road shortly after 9pm. Flames spread through the roof, and thick smoke could be seen for miles. Nobody was injured, the fire service said.
Residents of 40 nearby homes were evacuated and spent the night in a school. Others were told to keep their windows and doors closed.
"Our crews did well to stop the fire from reaching the neighbouring buildings," said station manager Priya Lall. Haldane employs 85 people in Norbury.
The cause of the fire is under investigation. Canal Road stays closed while firefighters damp down the remains.""",
    "a2": """Haldane warehouse gutted as Norbury blaze forces families out
Forty households in Norbury were moved from their homes overnight as flames tore through the Haldane Furniture warehouse.
The building on Canal Road was well alight when the first engines arrived on Tuesday evening, and its roof fell in before midnight. Some 60 firefighters attended. There were no casualties.
Priya Lall, who led the response, said that sofas and timber had fed the fire, and that investigators could not yet enter the ruin.
Haldane told its 85 staff that their wages would be paid while it looks for other premises in Norbury. The evacuated families, who slept in a school hall, should be allowed back by this evening.""",
    "b1": """Fire destroys tyre warehouse in Eastleigh Cross
A major fire destroyed a tyre warehouse in Eastleigh Cross on Tuesday night, with about 80 firefighters battling the blaze for hours.
The fire service was called to Brandt Tyres on Foundry Lane at around 10pm. Thick black smoke was visible for miles as flames spread to the roof. No injuries were reported.
Nearby residents were evacuated as a precaution, and people in Eastleigh Cross were told to keep doors and windows closed.
"Crews worked hard to bring the fire under control and protect the neighbouring buildings," said group manager Tom Okafor. Brandt employs 30 people.
An investigation into the cause has begun. Foundry Lane will remain closed while firefighters damp down.""",
    "c1": """Two rescued from fire at Norbury flats
Firefighters rescued two people from a burning block of flats in Norbury on Tuesday night.
Crews were called to Linden Court shortly after 11pm, and found flames spreading from a kitchen on the third floor. A man and a woman were taken to hospital after breathing in smoke, the fire service said.
About 20 residents of Linden Court were evacuated while 30 firefighters brought the blaze under control. They spent the night in a church hall.
"A smoke alarm saved their lives," said station manager Priya Lall.
The cause of the fire is under investigation, and the road stays closed.""",
}
_MATCHES = {
    "a1": """Late Moreno header gives Ashford Town win over Kelby United
Ashford Town beat Kelby United 2-1 in the Northern League on Saturday, as Luis Moreno headed the winning goal in stoppage time.
Kelby took the lead in the first half through a penalty by Sam Pryce, but the home side equalised after the break when captain Dan Whitlock scored from a corner.
The goalkeeper made two fine saves before Moreno met a cross in the 93rd minute. The victory lifts Ashford to third in the table, while Kelby have lost four matches in a row.
"The players showed great character," said manager Rob Neary. Ashford play away next weekend.""",
    "a2": """Kelby United beaten at the death by Ashford Town
Kelby United slipped to a fourth straight defeat on Saturday, losing 2-1 at Ashford Town to a header by Luis Moreno deep in stoppage time.
Sam Pryce had put Kelby ahead from the spot, and they held on for an hour until Dan Whitlock bundled in a corner. Moreno, left unmarked, then punished them with almost the last touch of the game.
The result leaves Kelby two points above the Northern League's relegation places, and Ashford go third. The visiting supporters booed their team off the pitch.""",
    "b1": """Stoppage-time goal earns Redmoor City victory against Salter Athletic
Redmoor City beat Salter Athletic 2-1 in the Northern League on Saturday, thanks to a winning goal by Ade Bankole in stoppage time.
Salter led at the break after a first-half penalty by Nico Ferri. The home side equalised when captain Joe Marsh headed in a corner, and their goalkeeper made several saves.
Bankole then scored from a cross in the 92nd minute. The win moves Redmoor up to fifth in the table, and Salter have now lost three matches.
"I am proud of the character of the players," said manager Ian Cole. Redmoor are at home next weekend.""",
}
_RESULTS = {
    "a1": """Veltro profit rises 18% as quarterly revenue beats forecasts
Veltro reported an 18% rise in third-quarter profit on Thursday, as strong demand for its pumps lifted revenue above analysts' forecasts.
Net income rose to $212 million, or $1.34 a share, from $180 million a year earlier. Revenue grew 9% to $1.9 billion. Analysts had expected earnings of $1.21 a share.
Veltro raised its full-year guidance and its dividend. "Demand remains strong and our margins are improving," chief executive Hanna Brekke told investors.
Shares of Veltro rose 6% in early trading.""",
    "a2": """Pump maker Veltro lifts outlook after strong quarter
Veltro raised its forecast for the year on Thursday, after orders for pumps pushed its third-quarter profit up 18% to $212 million.
Sales reached $1.9 billion, more than the market had expected, helped by water utilities that are replacing old equipment.
Hanna Brekke, who has run Veltro since 2019, said that the order book was full until next summer, and announced a higher dividend.
The stock gained 6%, its best day since March.""",
    "b1": """Quarterly profit at Ormond Foods rises 12%, beating forecasts
Ormond Foods reported a 12% rise in third-quarter profit on Thursday, with revenue ahead of analysts' forecasts thanks to strong demand.
Net income was $96 million, or 88 cents a share, up from $86 million a year earlier. Revenue rose 5% to $1.1 billion. Analysts expected earnings of 80 cents a share.
Ormond raised its guidance for the full year and kept its dividend. Chief executive Paul Adeyemi told investors that margins were improving.
Ormond shares gained 4% in early trading.""",
}
_GERMAN_FIRES = {
    "a1": """Großbrand zerstört Möbellager in Altenrode
Ein Großbrand hat in der Nacht zum Mittwoch ein Möbellager der Firma Hellwig in Altenrode zerstört. Rund 120 Feuerwehrleute waren bis zum Morgen im Einsatz.
Nach Angaben der Polizei brach das Feuer gegen 22 Uhr in der Halle an der Kanalstraße aus. Verletzt wurde niemand. Wegen des Rauchs sollten die Anwohner in Altenrode Fenster und Türen geschlossen halten.
Der Schaden wird auf drei Millionen Euro geschätzt. Hellwig beschäftigt 85 Menschen. Die Brandursache ist noch unklar.""",
    "a2": """Altenrode: Möbellager von Hellwig brennt nieder
In Altenrode ist das Möbellager des Unternehmens Hellwig niedergebrannt. Die Halle an der Kanalstraße stand in der Nacht zum Mittwoch in Flammen.
Etwa 120 Feuerwehrleute verhinderten, dass der Großbrand auf Wohnhäuser übergriff. Verletzte gab es nicht, der Schaden liegt bei drei Millionen Euro.
Hellwig will die 85 Beschäftigten weiter bezahlen und sucht in Altenrode eine neue Halle. Ermittler prüfen, warum das Feuer ausbrach.""",
    "b1": """Großbrand zerstört Reifenlager in Burgstetten
Bei einem Großbrand ist in der Nacht zum Mittwoch ein Reifenlager in Burgstetten zerstört worden. Die Feuerwehr war mit rund 90 Kräften im Einsatz.
Das Feuer war laut Polizei gegen 23 Uhr in einer Halle der Firma Brandner ausgebrochen. Niemand wurde verletzt. Die Anwohner in Burgstetten wurden wegen des Rauchs gebeten, Türen und Fenster geschlossen zu halten.
Die Polizei schätzt den Schaden auf eine Million Euro. Zur Brandursache wird ermittelt.""",
}
_CHINESE_FIRES = {
    "a1": """青岚县一家具仓库发生火灾
周二晚间，青岚县恒达家具公司的仓库发生火灾，六十名消防员连夜扑救，火势于凌晨得到控制。
消防部门表示，火灾没有造成人员伤亡。青岚县政府疏散了附近四十户居民，并提醒市民关好门窗。
恒达家具公司有八十五名员工。起火原因正在调查中，仓库周边道路仍然封闭。""",
    "a2": """恒达家具仓库火灾 青岚县四十户居民疏散
青岚县恒达家具公司一座仓库周二晚间发生火灾，附近四十户居民被紧急疏散到学校过夜。
六十名消防员赶到现场扑救，仓库屋顶在午夜前坍塌，所幸无人受伤。
恒达家具公司表示将照常发放工资，并在青岚县另寻厂房。""",
    "b1": """白沙镇一轮胎仓库发生火灾
周二晚间，白沙镇宏远轮胎厂的仓库发生火灾，八十名消防员到场扑救，数小时后火势得到控制。
据消防部门介绍，火灾未造成人员伤亡。白沙镇已疏散附近居民，并提醒大家关好门窗。
宏远轮胎厂有三十名员工。目前起火原因仍在调查，周边道路暂时封闭。""",
}


def _articles(texts: dict[str, str], language: str) -> dict[str, Article]:
    lines = {name: text.splitlines() for name, text in texts.items()}
    return {
        name: Article(title=title, language=language, paragraphs=paragraphs)
        for name, (title, *paragraphs) in lines.items()
    }


GROUPS = {
    "fires": _articles(_FIRES, "en"),
    "matches": _articles(_MATCHES, "en"),
    "results": _articles(_RESULTS, "en"),
    "German fires": _articles(_GERMAN_FIRES, "de"),
    "Chinese fires": _articles(_CHINESE_FIRES, "zh"),
}
