"""Models on the Hugging Face Hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import MorphsegError
from ..model.parts import Model
from .folder import reporting_damage, temporary_folder
from .manifest import MANIFEST, read_manifest, require_total_size


def push_model(model: Model, repo_id: str, *, private: bool, token: str | None) -> str:
    from huggingface_hub import HfApi

    api = HfApi(token=token)
    with _reporting(f"Cannot push to {repo_id}"):
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        old_files = _model_files(repo_id, token) if MANIFEST in api.list_repo_files(repo_id) else []
        with temporary_folder(model, repo_id) as folder:
            # An older model's files go in the same commit; whatever else the repo holds stays.
            commit = api.upload_folder(repo_id=repo_id, folder_path=folder, delete_patterns=old_files or None)
    return commit.oid


def download_model(repo_id: str, *, revision: str | None, token: str | None) -> Path:
    """Fetch only the files that the manifest names, all from one commit."""
    from huggingface_hub import get_paths_info, hf_hub_download

    with _reporting(f"There is no folder {repo_id}, and it cannot be fetched from the Hub"):
        manifest = Path(hf_hub_download(repo_id, MANIFEST, revision=revision, token=token))
        with reporting_damage(repo_id):
            files = list(read_manifest(manifest)["files"])
        request: dict[str, Any] = {"revision": manifest.parent.name, "token": token}
        if missing := [name for name in files if not (manifest.parent / name).is_file()]:
            require_total_size(
                sum(getattr(file, "size", 0) for file in get_paths_info(repo_id, missing, **request))
            )
            for name in missing:
                hf_hub_download(repo_id, name, **request)
    return manifest.parent


def _model_files(repo_id: str, token: str | None) -> list[str]:
    from huggingface_hub import hf_hub_download

    return list(read_manifest(Path(hf_hub_download(repo_id, MANIFEST, token=token)))["files"])


@contextmanager
def _reporting(failure: str) -> Iterator[None]:
    """The client's errors share no base class: they come from it, its HTTP library and the system."""
    try:
        yield
    except MorphsegError:
        raise
    except Exception as error:
        raise MorphsegError(f"{failure}: {' '.join(str(error).split())}") from error
