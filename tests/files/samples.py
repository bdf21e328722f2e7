"""Small files of invented teams, and what they should amount to."""

import io
import zipfile
from xml.sax.saxutils import escape

HEADER = "date,home,away,home_score,away_score,neutral\n"
CLEAN = HEADER + (
    "2025-01-04,Alder,Birch St,75,65,false\n"
    "2025-01-14,Birch St,Cèdre,60,71,true\n"
    "2025-02-03,Cèdre,Alder,80,79,false\n"
)
GAMES = [
    ("2025-01-04", "Alder", "Birch St", 75, 65, False),
    ("2025-01-14", "Birch St", "Cèdre", 60, 71, True),
    ("2025-02-03", "Cèdre", "Alder", 80, 79, False),
]
ROWS = [line.split(",") for line in CLEAN.splitlines()]


def games(league):
    return [
        (str(g.date), g.home, g.away, g.home_score, g.away_score, g.neutral) for g in league.games()
    ]


def redated(*dates):
    text = CLEAN
    for game, date in zip(GAMES, dates, strict=True):
        text = text.replace(game[0], date)
    return text


_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'


def sheet(rows, first=1):
    """Rows as a worksheet's XML. A number in a tuple is a date."""

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        if isinstance(value, bool):
            return f'<c r="{place}" t="b"><v>{int(value)}</v></c>'
        if isinstance(value, tuple):
            return f'<c r="{place}" s="1"><v>{value[0]}</v></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    return "".join(
        f'<row r="{n}">{"".join(cell(f"{chr(65 + at)}{n}", v) for at, v in enumerate(row))}</row>'
        for n, row in enumerate(rows, first)
    )


def workbook(sheets, shared=(), **more_parts):
    listed = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="s{n}"/>' for n, name in enumerate(sheets, 1)
    )
    links = "".join(
        f'<Relationship Id="s{n}" Type="{_RELATIONS}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n in range(1, len(sheets) + 1)
    )
    texts = "".join(f"<si><t>{text}</t></si>" for text in shared)
    parts = {
        "_rels/.rels": f'<Relationships {_PACKAGE}><Relationship Id="w"'
        f' Type="{_RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": f"<Relationships {_PACKAGE}>{links}</Relationships>",
        "xl/styles.xml": f'<styleSheet {_MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>'
        "</cellXfs></styleSheet>",
        "xl/sharedStrings.xml": f"<sst {_MAIN}>{texts}</sst>",
    }
    for n, rows in enumerate(sheets.values(), 1):
        xml = f"<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>"
        parts[f"xl/worksheets/sheet{n}.xml"] = xml
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts | more_parts).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


_STATS = ["FGM", "FGA", "FGM3", "FGA3", "FTM", "FTA", "OR", "DR", "TO"]
_RESULTS = "Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc,NumOT"
KAGGLE = {
    "MTeams.csv": "TeamID,TeamName\n1101,Alder\n1102,Birch St\n1103,Cedar\n",
    "WTeams.csv": "TeamID,TeamName\n3101,Alder\n3102,Birch St\n",
    "MSeasons.csv": "Season,DayZero,RegionW\n2025,11/04/2024,East\n",
    "WSeasons.csv": "Season,DayZero,RegionW\n2025,11/04/2024,East\n",
    "MTeamSpellings.csv": "TeamNameSpelling,TeamID\nalder,1101\nbirch state,1102\n",
    "MTeamConferences.csv": "Season,TeamID,ConfAbbrev\n2025,1101,woods\n2025,1102,woods\n",
    "MTeamCoaches.csv": "Season,TeamID,FirstDayNum,LastDayNum,CoachName\n"
    "2025,1101,0,60,coach_a\n2025,1101,61,154,coach_b\n",
    "Cities.csv": "CityID,City,State\n4001,Akron,OH\n",
    "MGameCities.csv": "Season,DayNum,WTeamID,LTeamID,CRType,CityID\n"
    "2025,2,1101,1102,Regular,4001\n",
    "MConferenceTourneyGames.csv": "Season,ConfAbbrev,DayNum,WTeamID,LTeamID\n"
    "2025,woods,130,1102,1101\n",
    "MRegularSeasonCompactResults.csv": f"{_RESULTS}\n2025,2,1101,75,1102,65,H,0\n"
    "2025,30,1103,70,1101,68,A,1\n2025,130,1102,61,1101,60,N,0\n",
    "MRegularSeasonDetailedResults.csv": f"{_RESULTS},"
    + ",".join(side + stat for side in "WL" for stat in _STATS)
    + "\n2025,30,1103,70,1101,68,A,1,25,60,5,20,15,20,9,22,11,26,55,6,18,10,12,7,25,14\n",
    "MNCAATourneyCompactResults.csv": f"{_RESULTS}\n2025,136,1103,80,1102,50,N,0\n",
    "MSecondaryTourneyCompactResults.csv": f"{_RESULTS},SecondaryTourney\n"
    "2025,140,1101,66,1102,55,H,0,NIT\n",
    "WRegularSeasonCompactResults.csv": f"{_RESULTS}\n2025,3,3102,90,3101,40,H,0\n",
    "SampleSubmissionStage1.csv": "ID,Pred\n2025_1101_1102,0.5\n",
}

ROSTERS = (
    "season,team,player,year,height_inches,games,starts\n"
    "2025,Alder,Player 1,Fr.,75,30,12\n"
    "2025,Birch St,Player 2,---,,0,0\n"
    "2025,Alder,Player 3,R-Jr.,80,31,31\n"
)

CBBPY_GAMES = (
    ",game_id,game_status,home_team,home_id,home_score,away_team,away_id,away_score,"
    "home_point_spread,num_ots,is_conference,is_neutral,is_postseason,tournament,game_day,"
    "game_time,game_loc\n"
    "0,401,Final,Alder Owls,41,75,Birch State Elks,21,65,-4.5,0,True,False,False,,"
    '"January 04, 2025",09:30 PM PST,"Akron, OH"\n'
    "1,402,Final,Alder Owls,41,90,Dogwood Foxes,nd-dogwood-foxes,40,,-1,False,False,False,,"
    '"January 08, 2025",04:00 PM PST,\n'
    "2,403,Postponed,Birch State Elks,21,0,Alder Owls,41,0,,-1,True,False,False,,"
    '"January 11, 2025",04:00 PM PST,\n'
    "3,404,Final,Birch State Elks,21,70,Alder Owls,41,72,,1,False,True,True,"
    'Men\'s Basketball Championship - East Region - 1st Round,"March 20, 2025",06:20 PM PDT,\n'
)
CBBPY_BOXES = (
    "game_id,team,player,player_id,fgm,fga,3pm,3pa,ftm,fta,oreb,dreb,to,pts\n"
    "401,Alder Owls,Player 1,1,20,40,5,10,10,12,4,10,5,55\n"
    "401,Alder Owls,Player 2,2,10,20,0,2,0,0,3,9,6,20\n"
    "401,Alder Owls,TEAM,TOTAL,30,60,5,12,10,12,9,21,12,75\n"
    "401,Birch State Elks,Player 3,3,15,30,3,9,7,9,2,8,4,40\n"
    "401,Birch State Elks,Player 4,4,10,25,1,5,4,4,3,11,5,25\n"
)
