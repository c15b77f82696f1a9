import sys
from typing import Annotated

from typer import Argument, Option


def push(
    model: Annotated[str, Argument(help="A model folder, or a bundled language.")],
    repo: Annotated[str, Argument(help="Where it goes on the Hub: user/repo.")],
    public: Annotated[
        bool, Option("--public", help="Make a new repo public. It is private by default.")
    ] = False,
    licence: Annotated[str, Option(help="The licence to state in the model card.")] = "",
) -> None:
    """Upload a model to the Hugging Face Hub. Log in first, with `hf auth login`."""
    from ..segmenter import Segmenter

    segmenter = Segmenter.from_pretrained(model)
    segmenter.card.licence = licence or segmenter.card.licence
    print(segmenter.push_to_hub(repo, private=not public))
    print(f"Pushed. Use it with: morphseg segment -m {repo}", file=sys.stderr)
