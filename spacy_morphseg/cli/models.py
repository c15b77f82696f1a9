def models() -> None:
    """List the bundled models."""
    from ..storage.manifest import MANIFEST, read_manifest
    from ..storage.sources import bundled_models

    for code, folder in bundled_models().items():
        manifest = read_manifest(folder / MANIFEST)
        card = manifest["card"]
        print(f"{code}  {manifest['backend']}, {card['licence']}\n    data: {card['data']}")
        for gold, scores in card["scores"].items():
            print(f"    {gold}: " + ", ".join(f"{name} {value:.2f}" for name, value in scores.items()))
