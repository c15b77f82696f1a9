_SUPERVISED_INSTEAD = """\
The gold data of the unsupervised models may not be shipped. With the published file, train a better one:
    morphseg train persian-lexicon.txt --words wordfreq:fa -o fa
    morphseg train goldstd_combined.segmentation.fin --encoding latin-1 --words wordfreq:fi -o fi
    sed 'y/CGIOSU/çğıöşü/' goldstd_combined.segmentation.tur > tr.txt
    morphseg train tr.txt --words wordfreq:tr -o tr"""


def models() -> None:
    """List the bundled models, with their kind, data, licence and scores."""
    from ..storage.manifest import MANIFEST, read_manifest
    from ..storage.sources import bundled_models

    for code, folder in bundled_models().items():
        manifest = read_manifest(folder / MANIFEST)
        card = manifest["card"]
        print(f"{code}  {manifest['backend']}, {card['licence']}\n    {card['data']}")
        print(f"    Credits: {card['credits']}")
        for gold, scores in card["scores"].items():
            print(f"    {gold}: " + ", ".join(f"{name} {value:.2f}" for name, value in scores.items()))
    print(f"\n{_SUPERVISED_INSTEAD}")
