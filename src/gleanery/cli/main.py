"""The commands, gathered."""

import typer

from gleanery.cli import accounts, convert, dedupe, operating, parcels, questions, serve, simulate

app = typer.Typer(
    help="Gleanery: systematic reviews, from database exports to analysis-ready data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    serve.serve,
    convert.convert,
    dedupe.dedupe,
    simulate.simulate,
    accounts.token,
    accounts.reset_link,
):
    app.command()(command)
for part in (serve.web, serve.worker, serve.migrate):
    app.command(rich_help_panel="Deploying")(part)
for chore in (
    operating.backup,
    operating.restore,
    operating.doctor,
    operating.tidy,
    operating.reindex,
):
    app.command(rich_help_panel="Looking after the data")(chore)
for move in (parcels.pack, parcels.unpack):
    app.command(rich_help_panel="Moving a project")(move)
app.add_typer(questions.app, name="questions")
