"""The TrainingArguments of a run: this package's recipe, under whatever the user has set."""

import math
import os
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import torch
from transformers import TrainingArguments

from ...errors import MorphsegError, unknown_name
from ..base import TrainingData
from .options import NetworkOptions

FINE_TUNING_SHARE = 0.25  # of a new network's learning rate
EVALUATIONS = 10


def default_steps(word_count: int) -> int:
    """Small lexicons need many passes and large ones few, so updates grow with the root of the size."""
    return round(30 * math.sqrt(word_count))


def default_batch_size(word_count: int) -> int:
    """The square root of the size too, to a power of two from 32 to 128."""
    return 2 ** min(max(round(math.log2(word_count) / 2), 5), 7)


def training_arguments(data: TrainingData, options: NetworkOptions, scratch: str) -> TrainingArguments:
    """Checkpoints go to `scratch`, unless the user has named a folder for them."""
    chosen = _chosen(options.training_args)
    recipe = {
        "output_dir": scratch,
        "seed": data.seed,
        "per_device_train_batch_size": options.batch_size or default_batch_size(len(data.lexicon.words)),
        "per_device_eval_batch_size": 256,
        "learning_rate": options.learning_rate
        or options.default_rate * (FINE_TUNING_SHARE if data.base else 1),
        "weight_decay": options.weight_decay,
        "adam_beta2": 0.99,
        "warmup_steps": 0.1,
        "logging_steps": 1 / EVALUATIONS,
        "save_total_limit": 2 if "output_dir" in chosen else None,
        "disable_tqdm": True,
        "remove_unused_columns": False,
        **_devices(chosen),
        **_checkpoints(chosen, has_dev=len(data.dev.words) > 0),
    }
    if options.max_steps or "num_train_epochs" not in chosen:
        recipe["max_steps"] = options.max_steps or default_steps(len(data.lexicon.words))
    try:
        return TrainingArguments(**recipe | chosen)
    except (TypeError, ValueError) as error:
        raise MorphsegError(f"training_args cannot be used: {error}") from error


def _devices(chosen: dict[str, Any]) -> dict[str, Any]:
    if torch.accelerator.is_available() and not chosen.get("use_cpu"):
        return {"ddp_find_unused_parameters": False}
    # Unless it is told about gloo, each process under torchrun trains a model of its own.
    backend = "gloo" if int(os.environ.get("WORLD_SIZE", 1)) > 1 else None
    return {
        "use_cpu": True,
        # Twice as fast where the processor has instructions for it, and many times slower elsewhere.
        "bf16": bool(torch.cpu.get_capabilities().get("avx512_bf16")) and not chosen.get("fp16"),
        "ddp_backend": backend,
        "ddp_find_unused_parameters": False,
        "dataloader_pin_memory": False,
    }


def _checkpoints(chosen: dict[str, Any], has_dev: bool) -> dict[str, Any]:
    """When to evaluate and save. The best model is loaded from a checkpoint, so the two keep in step."""

    def either(name: str, other: str, default: Any) -> Any:
        return chosen.get(name, chosen.get(other, default))

    evaluates = chosen.get("eval_strategy", "steps" if has_dev else "no") != "no"
    if evaluates and not has_dev:
        raise MorphsegError("training_args asks for evaluation, which needs a dev lexicon: pass dev.")
    saving = either("save_strategy", "eval_strategy", "steps") if evaluates else chosen.get("save_strategy")
    recipe = {
        "save_strategy": saving or ("steps" if "output_dir" in chosen else "no"),
        "save_steps": either("save_steps", "eval_steps", 1 / EVALUATIONS),
    }
    if evaluates:
        recipe |= {
            "eval_strategy": "epoch" if saving == "epoch" else "steps",
            "eval_steps": recipe["save_steps"],
            "load_best_model_at_end": saving != "no",
            "metric_for_best_model": "boundary_f",
            "restore_callback_states_from_checkpoint": True,
        }
    return recipe


def _chosen(arguments: TrainingArguments | Mapping[str, Any] | None) -> dict[str, Any]:
    """What the user has set. The stock defaults are for fine-tuning transformers, and teach these nothing."""
    defaults = {field.name: field.default for field in fields(TrainingArguments) if field.init}
    if isinstance(arguments, TrainingArguments):
        stock = TrainingArguments(use_cpu=arguments.use_cpu, ddp_backend=arguments.ddp_backend)
        return {
            name: value
            for name, default in defaults.items()
            if (value := getattr(arguments, name)) != getattr(stock, name)
            # A number that was passed is another object than the default, even where the two are equal.
            or (isinstance(default, float) and value is not default)
            or (name in ("use_cpu", "ddp_backend") and value)
        }
    if not isinstance(arguments, Mapping | None):
        raise MorphsegError("training_args must be transformers.TrainingArguments, or a mapping of them.")
    chosen = dict(arguments or {})
    for name, value in chosen.items():
        if name not in defaults:
            raise unknown_name("training argument", name, defaults)
        # YAML reads `no` as False, and 1e-3 as text.
        if value is False and isinstance(defaults[name], str):
            chosen[name] = "no"
        elif isinstance(value, str) and isinstance(defaults[name], float):
            chosen[name] = _number(name, value)
    return chosen


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise MorphsegError(f"The training argument {name} must be a number, not {text!r}.") from None
