"""Top-division conferences under one set of names: Kaggle's, which games files use too."""

from buzzer.events.names import name_key

_CONFERENCES: list[tuple[str, str, tuple[int, ...]]] = [
    # Our name, ESPN's and CBBD's short name, and ESPN's ids.
    ("aec", "Am. East", (1,)),
    ("acc", "ACC", (2,)),
    ("a_ten", "A-10", (3,)),
    ("big_east", "Big East", (4,)),
    ("big_sky", "Big Sky", (5,)),
    ("big_south", "Big South", (6,)),
    ("big_ten", "Big Ten", (7,)),
    ("big_twelve", "Big 12", (8,)),
    ("big_west", "Big West", (9,)),
    ("caa", "CAA", (10,)),
    ("cusa", "CUSA", (11,)),
    ("ivy", "Ivy", (12,)),
    ("maac", "MAAC", (13,)),
    ("mac", "MAC", (14,)),
    ("meac", "MEAC", (16,)),
    ("mvc", "MVC", (18,)),
    ("nec", "NEC", (19,)),
    ("ovc", "OVC", (20,)),
    ("pac_twelve", "Pac-12", (21,)),
    ("patriot", "Patriot", (22,)),
    ("sec", "SEC", (23,)),
    ("southern", "SoCon", (24,)),
    ("southland", "Southland", (25,)),
    ("swac", "SWAC", (26,)),
    ("sun_belt", "Sun Belt", (27,)),
    ("wcc", "WCC", (29,)),
    ("wac", "WAC", (30,)),
    ("ind", "Indep.", (43,)),
    ("mwc", "Mountain West", (44,)),
    ("horizon", "Horizon", (45,)),
    ("a_sun", "ASUN", (46,)),
    ("summit", "Summit", (47, 49)),
    ("gwc", "Great West", (57,)),
    ("aac", "American", (62,)),
]
BY_ESPN_ID = {number: name for name, _, numbers in _CONFERENCES for number in numbers}
_BY_SHORT_NAME = {name_key(short): name for name, short, _ in _CONFERENCES}


def conference_called(short_name: str) -> str:
    """Our name for it. A conference that we do not know keeps the source's."""
    return _BY_SHORT_NAME.get(name_key(short_name), short_name)
