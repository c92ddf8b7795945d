"""`forecast`: a schedule's dates, computed from its logic."""

from operator import itemgetter
from pathlib import Path

from bot.cli import shared
from bot.cli.shared import DateOrder, DecimalMark, Encoding, Json, PercentScale, ProjectName


def forecast(
    schedule: Path,
    encoding: Encoding = None,
    project: ProjectName = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    percent_scale: PercentScale = None,
    as_json: Json = False,
) -> None:
    """Compute the early dates and total float of unfinished work, at the file's own data date."""
    from bot.channels.terminal import read_file
    from engine.forecast.basis import Basis
    from engine.forecast.clock import moment_of
    from engine.plans.model import ReadOptions
    from engine.plans.networks import read_network
    from engine.plans.omissions import told

    spelling = {"date_order": date_order, "decimal_mark": decimal_mark, "percent_scale": percent_scale}
    master = shared.read_schedule(schedule, encoding=encoding, project=project, **spelling)
    network = read_network(read_file(schedule).content, schedule.name, ReadOptions(encoding, project), master)
    basis = Basis(master, network)
    dates, warnings = basis.dates, [*basis.doubts("en"), *told(master.warnings, "en")]
    activities = [
        {
            "id": basis.activities[key].id,
            "name": basis.activities[key].name,
            "start": moment_of(dates.starts[at]).date(),
            "finish": moment_of(dates.finishes[at]).date(),
            "float": None if (spare := dates.floats[at]) is None else round(spare, 3),
        }
        for key, at in basis.position.items()
        if not network.nodes[at].actual_finish
    ]
    finish = moment_of(dates.finish).date()
    if as_json:
        return shared.print_json({"finish": finish, "activities": activities, "warnings": warnings})
    by_date = sorted(activities, key=itemgetter("start", "finish"))
    shared.print_table(
        ("Id", "Activity", "Start", "Finish", "Float"), (list(each.values()) for each in by_date)
    )
    shared.tell("forecast.finish", outcome=finish)
    return shared.print_warnings(warnings)
