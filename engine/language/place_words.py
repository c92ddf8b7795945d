"""The words that introduce a place, in English, Spanish, Italian and Portuguese."""


def _table(text: str) -> dict[str, str]:
    """From lines of `meaning: spelling spelling`."""
    lines = (line.split(":") for line in text.strip().splitlines())
    return {word: meaning.strip() for meaning, spellings in lines for word in spellings.split()}


# These say only where. They are cut out of the text that describes the work.
_ENGLISH_PURE = _table("""
    level: level levels lvl lvls lev floor floors flr flrs fl storey storeys story
    basement: basement basements bsmt bsmnt cellar
    building: building buildings bldg bldgs bld blg blk
    zone: zone zones area areas sector sectors wing wings quadrant
    phase: phase phases ph
""")
_OTHER_PURE = _table("""
    level: piso pisos nivel niveles planta piano piani livello pavimento pavimentos pav pavto andar andares
    basement: sotano subterraneo interrato subsolo
    building: edificio edificios edif palazzina fabbricato predio
    zone: zona zonas settore ala setor
    phase: fase etapa
""")
# These name a thing as well, so the word stays and only its number is cut.
_ENGLISH_THINGS = _table("""
    building: block blocks tower towers villa house
    road: road roads rd street
    pier: pier piers bent bents
    abutment: abutment abutments abut abt
    span: span spans
    lift: lift lifts
    stage: stage stages
    part: part parts section sections segment
    pour: pour pours
    line: line lines
    grid: grid gridline gl
    stair: stair stairs stairwell staircase
    elevator: elevator elevators elev
    room: room rooms rm suite
    unit: unit units apt apartment flat plot
    column: column col
    core: core cores
    bay: bay bays
""")
_OTHER_THINGS = _table("""
    building: torre bloque blocco bloco blocos corpo casa nave galpao galpoes capannone pabellon
    road: calle camino strada rua
    pier: pila pilar
    abutment: estribo spalla
    span: vano campata
    part: tramo tratto lotto trecho
    line: linea
    grid: eje eixo
    stair: escalera scala escada
    elevator: ascensor ascensore elevador
    room: stanza aula
    unit: depto appartamento apto
""")
PURE_KINDS, THING_KINDS = _ENGLISH_PURE | _OTHER_PURE, _ENGLISH_THINGS | _OTHER_THINGS
OTHER_LANGUAGES_KINDS = frozenset(_OTHER_PURE | _OTHER_THINGS)
ORDINALS = _table("""
    1: first primer primero primera primo prima primeiro
    2: second segundo segunda secondo seconda
    3: third tercer tercero tercera terzo terza terceiro
    4: fourth forth cuarto cuarta quarto quarta
    5: fifth quinto quinta
    6: sixth sexto sexta sesto
    7: seventh septimo septima settimo setimo
    8: eighth eigth octavo octava ottavo oitavo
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
ENGLISH_CARDINALS = frozenset({number: word for word, number in reversed(CARDINALS.items())}.values())
DIRECTIONS = _table("""
    north: north northern northbound nb norte nord
    south: south southern southbound sb sur sud sul
    east: east eastern eastbound eb oriente est leste
    west: west western westbound wb oeste poniente ovest
    north east: northeast ne
    north west: northwest nw
    south east: southeast
    south west: southwest sw
    upper: upper
    lower: lower
""")
# What a direction is said of: the north side, the north face and the north elevation are one place.
SIDE_NOUNS = frozenset(
    "side sides face elevation elev facade end lato fronte facciata prospetto lado cara fachada".split()
)
GROUND, ANY_BASEMENT, EVERY = "0", "basement", "*"
NAMED_LEVELS = {
    GROUND: r"ground (?:floor|flr|fl|level|lvl)|g\.?f\b|g/f|level g"
    r"|planta baja|piano terra|pianterreno|(?:pavimento )?terreo",
    ANY_BASEMENT: r"basements?|bsmt|cellar|sotano|subsolo|(?:piano )?interrato|lower ground(?: floor)?",
    EVERY: r"all(?: \w+)? (?:levels|floors|lvls|flrs)|every (?:level|floor)|todos los pisos|tutti i piani",
    "mezzanine": r"mezz(?:anine|anino)?|entrepiso",
    "penthouse": r"penthouse|attico",
    "podium": r"podium",
    "roof": r"roof(?:top)?|azotea|tetto|copertura|cobertura",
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
