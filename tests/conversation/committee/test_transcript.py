"""A client and three members, from their own objectives to the ranking, on Slack and Telegram at once."""

import re

from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.support.hospital import BRIEF, OBJECTIVES, OTHER_BRIEF, SENTENCES, filled
from tests.support.serving import Server
from tests.support.site import CODE


def hear(person, pattern):
    while (heard := person.fake.next_message(person, timeout=240)).text.endswith("%…"):
        pass
    assert re.search(pattern, heard.text) and not heard.live, (person.name, pattern, heard.text)
    return heard


def talk(person, text, pattern, **more):
    person.send(text, **more)
    return hear(person, pattern)


def send_back(person, sheet, answer, pattern):
    return talk(person, "", pattern, file=(sheet.file_name, filled(sheet.file_bytes, answer)))


def test_a_whole_tender(home):
    with (
        FakeSlack() as slack,
        FakeTelegram() as telegram,
        Server(home, slack, telegram) as server,
    ):
        ada, cleo = telegram.person("Ada"), slack.person("Cleo")
        mia, noor, ugo = slack.person("Mia"), telegram.person("Noor"), telegram.person("Ugo", "it")
        talk(ada, server.admin_code(), "now an admin")
        talk(ada, "/project new Hospital", "Hospital")
        hear(ada, "Which time zone")
        for person, role in ((cleo, "client"), (mia, "committee"), (noor, "committee"), (ugo, "committee")):
            talk(person, CODE.search(talk(ada, f"/invite {role}", CODE).text)[0], "Hospital")

        talk(cleo, "", "(?s)3 objectives.*Untrained", file=("aims.csv", OBJECTIVES.encode()))
        talk(cleo, "", ".", file=("wing.md", BRIEF.encode()))
        hear(cleo, "(?s)rough guide.*H.2 Patient privacy")

        talk(cleo, "/labels", "asked Mia, Noor, Ugo")
        mia.press(hear(mia, "14 sentences"), "Workbook")
        send_back(mia, hear(mia, "yellow"), lambda row: (SENTENCES[row[2]], None), "unseen")
        hear(noor, "14 sentences")
        sheet = talk(noor, "/labels workbook", "yellow")
        send_back(noor, sheet, lambda row: (SENTENCES[row[2]], None), "unseen")
        talk(noor, "labels 2 H.1 H.2 H.3 because it serves all", "unseen")
        talk(ada, "/labels", "Finished: Mia, Noor\nWaiting for: Ugo")
        hear(ugo, "14 frasi")
        asked = talk(ugo, "/etichette", "1/14")
        while sentence := re.match(r"\d+/14 “(.*)”", asked.text):
            asked = talk(ugo, SENTENCES[sentence[1]], "/14|Mancavi solo tu")
        for person in (cleo, mia, noor, ugo):
            hear(person, r"(?s)(agreement|accordo).* 0[.,]9.*Noor: H.1 H.2 H.3 – it serves all")
        cleo.press(talk(cleo, "settle majority", "Every sentence is agreed"), "Retrain")
        hear(cleo, "14 agreed sentences, and kept")

        talk(cleo, "weights new", "asked Mia, Noor, Ugo")
        for person, text in ((mia, "weights H.1 5 H.2 3 H.3 2"), (noor, "weights H.1 2 H.2 3 H.3 5")):
            hear(person, "How much")
            talk(person, text, "unseen")
        hear(ugo, "Quanto")
        talk(ugo, "pesi H.1 60 H.2 27,5 H.3 12,5", "Mancavi solo tu")
        for person in (cleo, mia, noor, ugo):
            hear(person, r"Mia 50[.,]0% · Noor 20[.,]0% · Ugo 60[.,]0%")
        cleo.send("weights group H.1 45 H.2 30 H.3 25")
        for person in (cleo, mia, noor, ugo):
            assert [hear(person, ".").file_name[-4:] for _ in range(2)] == [".png", "xlsx"]
            hear(person, r"Noor – Gr\w+: -1[.,]00")

        talk(cleo, "compare", "kept for comparison", file=("clinic.txt", OTHER_BRIEF.encode()))
        talk(cleo, "", "standard grid", file=("standard.csv", b"code,weight\nH.1,30\nH.2,50\nH.3,20\n"))
        talk(cleo, "compare", "side by side")
        hear(cleo, "figures")
        hear(cleo, "(?s)wing – Standard.*Particular to clinic.*▼ H.2")

        talk(cleo, "total 70", "70")
        cleo.press(talk(cleo, "publish", "70"), "Yes")
        hear(cleo, "1")
        cleo.press(talk(cleo, "bids Alfa; Beta; Gamma; rescaling 1; threshold 35 before", "before"), "Yes")
        hear(cleo, "scoring sheet")
        for person, shift in ((mia, -0.1), (noor, 0), (ugo, 0.1)):
            given = {
                name: round(mean + shift, 1) for name, mean in (("Alfa", 0.6), ("Beta", 0.8), ("Gamma", 0.3))
            }
            assert not slack.pending(cleo)
            send_back(
                person,
                hear(person, "Gamma"),
                lambda row, given=given: (given[row[1]], "as drawn"),
                "unseen|Grazie",
            )
        assert hear(cleo, r"(?s)1\. Beta · 70\.00.*2\. Alfa · 52\.50.*– Gamma · 21\.00").file_name
        for person in (mia, noor, ugo):
            assert not hear(person, "client|committente").file_name

        assert slack.pending() == telegram.pending() == slack.refusals == telegram.refusals == []
        assert "Traceback" not in server.log.read_text()
