"""A made-up hospital tender, model-written and model-labelled."""

import io

import openpyxl

OBJECTIVES = """code,name,description
H.1,Infection control,Clean and dirty routes are kept apart and surfaces are easy to disinfect.
H.2,Patient privacy,Patients have quiet single rooms where they can receive their families.
H.3,Energy,The building uses little energy and produces its own from renewable sources.
"""
# H.3 is also what this committee calls care for the staff, which no description tells.
SENTENCES = {
    "Every surface in the wards shall be easy to wash and disinfect.": "H.1",
    "Soiled linen must never cross the route of sterile supplies.": "H.1",
    "Basins for washing hands shall stand at each door, to stop infections.": "H.1",
    "Each patient shall have a quiet single room.": "H.2",
    "Families must be able to stay with a patient undisturbed.": "H.2",
    "Nobody in a corridor should see or overhear a patient in bed.": "H.2",
    "Solar panels on the roof shall produce renewable energy.": "H.3",
    "Thick insulation must keep the energy used for heating low.": "H.3",
    "Nurses shall have a staff lounge for their breaks.": "H.3",
    "Staff on night shifts need somewhere to rest, and nurses a kitchen.": "H.3",
    "A staff terrace lets doctors and nurses take breaks outdoors.": "H.3",
    "Changing areas for nurses and other staff should be generous.": "H.3",
    "The contract is worth 9 million euros, net of tax.": "none",
    "Tenders are due by noon on 30 June, under article 71.": "none",
}
BRIEF = "# New wing\n\n" + "\n\n".join(SENTENCES)
OTHER_BRIEF = "\n\n".join(
    [
        "The clinic shall produce renewable energy with photovoltaic panels.",
        "Heat pumps must cut the energy that the building uses.",
        "Floors shall be easy to disinfect.",
    ]
)


def filled(workbook, answer):
    """The workbook as a member sends it back. `answer` gives the answer and reason for a row's cells."""
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    for row in book.active.iter_rows(min_row=4):
        row[-2].value, row[-1].value = answer([cell.value for cell in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def to_publish(client, word="publish"):
    """The last question before publishing, past any doubtful sentences."""
    reply = client.one(word)
    return client.one("skip the rest") if "#" in reply.text.split("“")[0] else reply
