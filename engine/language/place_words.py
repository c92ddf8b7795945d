"""The words that introduce a place, in English, Spanish and Italian."""


def _table(text: str) -> dict[str, str]:
    """From lines of `meaning: spelling spelling`."""
    lines = (line.split(":") for line in text.strip().splitlines())
    return {word: meaning.strip() for meaning, spellings in lines for word in spellings.split()}


# These say only where. They are cut out of the text that describes the work.
PURE_KINDS = _table("""
    level: level levels lvl lvls lev floor floors flr flrs fl storey storeys story piso pisos nivel niveles
    level: planta piano piani livello
    basement: basement basements bsmt bsmnt cellar sotano subterraneo interrato
    building: building buildings bldg bldgs bld blg blk edificio edificios edif palazzina fabbricato
    zone: zone zones area areas sector sectors zona zonas settore wing wings ala quadrant
    phase: phase phases ph fase etapa
""")
# These name a thing as well, so the word stays and only its number is cut.
THING_KINDS = _table("""
    building: block blocks tower towers torre bloque blocco villa house corpo
    road: road roads rd street calle camino strada
    pier: pier piers bent bents pila pilar
    abutment: abutment abutments abut abt estribo spalla
    span: span spans vano campata
    lift: lift lifts
    stage: stage stages
    part: part parts section sections segment tramo tratto lotto
    pour: pour pours
    line: line lines linea
    grid: grid gridline gl eje
    stair: stair stairs stairwell staircase escalera scala
    elevator: elevator elevators elev ascensor ascensore
    room: room rooms rm suite stanza aula
    unit: unit units apt apartment flat plot depto appartamento
    column: column col
    core: core cores
    bay: bay bays
""")
ORDINALS = _table("""
    1: first primer primero primera primo prima
    2: second segundo segunda secondo seconda
    3: third tercer tercero tercera terzo terza
    4: fourth forth cuarto cuarta quarto quarta
    5: fifth quinto quinta
    6: sixth sexto sexta sesto
    7: seventh septimo septima settimo
    8: eighth eigth octavo octava ottavo
    9: ninth nineth noveno novena nono
    10: tenth decimo decima
    11: eleventh
    12: twelfth
    13: thirteenth
    14: fourteenth
    15: fifteenth
    16: sixteenth
    17: seventeenth
    18: eighteenth
    19: nineteenth
    20: twentieth
""")
CARDINALS = _table("""
    1: one uno
    2: two dos due
    3: three tres tre
    4: four cuatro quattro
    5: five cinco cinque
    6: six seis sei
    7: seven siete sette
    8: eight ocho otto
    9: nine nueve nove
    10: ten diez dieci
    11: eleven
    12: twelve doce dodici
    13: thirteen
    14: fourteen
    15: fifteen
    16: sixteen
    17: seventeen
    18: eighteen
    19: nineteen
    20: twenty
""")
DIRECTIONS = _table("""
    north: north northern northbound nb norte nord
    south: south southern southbound sb sur sud
    east: east eastern eastbound eb oriente est
    west: west western westbound wb oeste poniente ovest
    north east: northeast ne
    north west: northwest nw
    south east: southeast
    south west: southwest sw
    upper: upper
    lower: lower
""")
GROUND, ANY_BASEMENT, EVERY = "0", "basement", "*"
NAMED_LEVELS = {
    GROUND: r"ground (?:floor|flr|fl|level|lvl)|g\.?f\b|g/f|planta baja|piano terra|pianterreno|level g",
    ANY_BASEMENT: r"basements?|bsmt|cellar|sotano|(?:piano )?interrato|lower ground(?: floor)?",
    EVERY: r"all(?: \w+)? (?:levels|floors|lvls|flrs)|every (?:level|floor)|todos los pisos|tutti i piani",
    "mezzanine": r"mezz(?:anine|anino)?|entrepiso",
    "penthouse": r"penthouse|attico",
    "podium": r"podium",
    "roof": r"roof(?:top)?|azotea|tetto|copertura",
}
# What a letter glued to a number may stand for, in the order tried against the schedule's own places.
PREFIXES = {
    "l": ("level",),
    "lv": ("level",),
    "f": ("level",),
    "n": ("level",),
    "b": ("basement", "building"),
    "z": ("zone",),
    "a": ("zone", "abutment"),
    "p": ("pier", "phase"),
    "t": ("building",),
    "r": ("road",),
}
