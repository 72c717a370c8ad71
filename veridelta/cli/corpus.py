import click

from veridelta.cli import corpus_experiments, corpus_signing, corpus_status


class InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "corpus",
    cls=InOrder,
    commands=[
        *(corpus_signing.policy, corpus_experiments.admit, corpus_signing.draft, corpus_signing.seal),
        *(corpus_signing.share, corpus_signing.commit, corpus_signing.reveal),
        *(corpus_experiments.plan, corpus_experiments.run, corpus_experiments.replay),
        *(corpus_status.status, corpus_status.evaluate_public, corpus_status.evaluate_holdout),
        corpus_status.replay_provenance,
    ],
)
def command() -> None:
    """Build and check a signed corpus of faults, for experiments."""
