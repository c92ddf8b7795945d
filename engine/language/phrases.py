"""The words in which progress is stated, hedged or denied, as patterns over folded text."""


def _any(phrases: str) -> str:
    """From phrases between spaces, in which `_` stands for a space."""
    return rf"\b(?:{'|'.join(phrases.split()).replace('_', ' ')})\b"


HEDGE = _any("""
    about around roughly maybe approx approximately like probably nearly almost just over under only now
    already basically pretty_much is are was were we're it's its that's at sitting_at up_to we've_got has have
    got been all va van vamos esta estan estamos llevamos como casi ya al en a la un circa siamo e quasi
""")
COMPLETE = _any("done complete completed finished of_the_way de_avance listo hecho fatto completato")
TRAILER = _any("there through along so_far now today yet ish")

# A percent beside one of these measures a material, a slope or money.
_MEASURES = """
    slopes? pitch gradient crossfall compaction proctor density mdd moisture humidity rh fly_ash slag ggbs
    deposit retainage retention discount markup overage chance strength capacity glycol efficiency advance
    payment pendiente compactacion humedad anticipo pendenza umidita acconto sconto iva
"""
MEASURE_AFTER = _any(rf"""{_MEASURES}
    falls? grade(?!_beams?) cross air(?!_(?:barrier|handl\w+|cond\w+)) waste(?!_(?:and|lines?|pip\w+))
    recycled solids load output speed open upfront up_front cds? dds? drawings design submittal set_of
    off more less extra higher lower over short outside sure certain tie right
""")
MEASURE_BEFORE = _any(f"{_MEASURES} sloped pitched tested compacted air reading voltage_drop falls?")
NOT_ABOUT_WORK = _any("wants? pay paid billed? invoiced? prices? costs? charged? battery dim dimmed")
PEOPLE = _any("guys men crew people workers hands trucks days?")
NUMBERED = _any("pour lift phase stage part day week sheet load level floor lvl zone area bldg")

NOT_YET_TRUE = _any(r"""
    will \w+'ll should would could gonna going_to needs? ha(?:ve|s)_to must hope hoping expect\w* plan
    planning aim aiming target\w* goal want trying supposed if once until till when before after as_soon_as
    to_be get_it tomorrow cuando hasta_que debe\w* esperamos manana vamos_a(?!_(?:la|medias)) domani quando
    appena dovre\w+ sara
""")
DEADLINE = _any("by tomorrow tmrw next manana domani entro para_el in_(?:a|[0-9]+)_(?:days?|weeks?)")
NEGATION = _any(r"not no never non isnt arent aint hasnt havent wont didnt cant \w+n't far_from nowhere")
SHORT_OF = _any("almost nearly about mostly partly partially close_to practically casi quasi")
UNFINISHED = _any(r"""
    except apart_from other_than still excepto menos tranne salvo
    (?:not|\w+n't|almost|nearly)_(?:\w+_)?(?:done|finished|complete)
""")
REMAINS = _any("left remaining remains to_go outstanding")
LACKS = _any("faltan? quedan? manca(?:no)?")

TENS = {
    word: 10 * number
    for words in (
        "ten twenty thirty forty fifty sixty seventy eighty ninety hundred",
        "diez veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa cien",
        "dieci venti trenta quaranta cinquanta sessanta settanta ottanta novanta cento",
    )
    for number, word in enumerate(words.split(), 1)
}
FRACTIONS = {
    _any("three[_-](?:quarters?|fourths) tres_cuart[oa]s(?:_partes)? tre_quarti"): 75,
    _any("two[_-]thirds dos_tercios due_terzi"): 67,
    _any("(?:a|one)[_-]third un_tercio una_tercera_parte un_terzo"): 33,
    _any(r"(?:a|one)[_-](?:quarter|fourth) una_cuarta_parte un_cuarto(?=_del?\b|$) un_quarto"): 25,
    _any("(?:a|one)[_-]fifth"): 20,
    _any("(?:a|one)[_-]tenth"): 10,
    _any("""
        half[_-]?way midway midpoint mitad a_medias a_meta
        (?<!st_)(?<!second_)(?<!th_)(?<!east_)(?<!the_)(?<!other_)(?<!and_a_)half
    """): 50,
}
NO_FRACTION = _any("""
    inch walls? height rounds? turn days? hour mile ton laps? bath brick circle moon pipe size past party
    floor level coat crew shift lift pour load truck time guy crane
""")
NOT_STARTED = _any(r"""
    (?:not|never|haven'?t|hasn'?t|didn'?t|ain'?t)(?:_(?:even|yet|been))*_(?:start(?:ed)?|begun|touched|kicked_off)
    (?:yet|waiting)_to_(?:start|begin) unstarted untouched (?:no|zero)_progress
    no(?=_(?:\w+_){1,2}(?:started|(?:down|in|up|installed)_yet)\b)
    (?:nothing|zero|none)_(?:is_|has_been_)?(?:done|installed|complete|in_yet)
    (?:(?:todavia|aun)_)?no_(?:se_|hemos_|han_|ha_)*(?:empez|empiez|comenz|comienz|inici|arranc)\w+
    sin_(?:empezar|iniciar|comenzar) non_(?:\w+_){0,2}(?:iniziat|cominciat|partit)\w
    da_(?:iniziare|cominciare)
""")
DONE = _any(r"""
    (?<!well_)(?<!nicely_)done(?!_for_(?:the|today|tonight))
    (?:finished|completed)(?!_(?:floor|ceiling|grade|surface|face)s?\b)
    (?<=\w_)(?<!and_)(?<!to_)complete(?=\W*$|_(?:on|in|at|as|today|now|yesterday|and)\b) (?<![^\s])complete$
    wrapped(?:_it)?_up wrapped$ poured_out buttoned_up knocked_out signed_off closed_out
    (?:termin|acab|complet|finaliz)(?:amos|aron|ad[oa]s?) (?:ya|se)_(?:termino|acabo|quedo)
    (?:esta\w*|quedo)_list[oa]s? (?:finit|completat|conclus)[oaie] (?:ultimat|terminat)[oai]
    fatt[oaie]$
""")
# "The slab is poured" says that it is finished. "The slab is cracked" does not, so only these verbs count.
_PUT_IN_PLACE = _any("""
    installed set hung dug laid built cast run poured placed erected framed painted paved tiled wired piped
    pulled grouted stripped backfilled sheathed boarded taped insulated tied formed graded drilled driven
    glazed roofed plastered sealed mounted fitted fixed terminated excavated demolished welded bolted stressed
""")
IN_PLACE = _any(rf"""
    (?:(?:is|are|got|was|were|been)(?:_all|_now)?|fully)_{_PUT_IN_PLACE}(?!_(?:for|to|back|up|wrong)\b)
    (?:is|are)(?:_all|_now)?_(?:in|up)(?:_now|_place)?(?=\s*$|_(?:at|on)\b) all_{_PUT_IN_PLACE}(?=\s*$)
""")
