"""The one path by which every network is trained."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from accelerate.utils import broadcast_object_list
from torch import Tensor, nn
from transformers import EarlyStoppingCallback, EvalPrediction, PrinterCallback, Trainer, TrainerCallback
from transformers.trainer_utils import get_last_checkpoint
from transformers.utils.logging import set_tqdm_hook

from ...errors import MorphsegError, warn
from ...progress import track
from ..base import TrainingData
from .arguments import training_arguments
from .batches import LabelledWords, SimilarLengths
from .configuration import SHAPE
from .folder import load_network
from .modeling import IGNORED, MorphsegForTokenClassification
from .options import NetworkOptions
from .tokenization import Vocabulary


class MorphsegTrainer(Trainer):
    def _get_train_sampler(self, train_dataset: LabelledWords) -> SimilarLengths:
        seed = self.args.seed if self.args.data_seed is None else self.args.data_seed
        return SimilarLengths(train_dataset, self.args.train_batch_size, seed)

    def _clip_grad_norm(self, model: nn.Module) -> Tensor:
        """On a CPU nothing is sharded or scaled, and the stock checks for it cost more than clipping."""
        if not self.args.use_cpu:
            return super()._clip_grad_norm(model)
        weights = [one for group in self.optimizer.param_groups for one in group["params"]]
        return nn.utils.clip_grad_norm_(weights, self.args.max_grad_norm)

    def floating_point_ops(self, inputs: dict[str, Any]) -> int:
        return 0  # the stock estimate is for transformers, and walks over the whole model at every step


class ProgressBar(TrainerCallback):
    """Stands in for the stock bar, which prints its logs to stdout."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        steps = range(state.global_step, state.max_steps)
        self.steps = iter(track(steps, "Training") if state.is_world_process_zero else steps)

    def on_step_begin(self, *_: Any, **__: Any) -> None:
        next(self.steps, None)

    def close(self) -> None:
        self.steps = iter(())


def compute_metrics(prediction: EvalPrediction) -> dict[str, float]:
    """Boundary F and word accuracy, in percent, against each word's preferred analysis."""
    labels = prediction.label_ids[:, 1:]
    wanted = labels == 1
    guessed = (prediction.predictions[:, 1:].argmax(-1) == 1) & (labels != IGNORED)
    return {
        "boundary_f": float(200 * (wanted & guessed).sum() / max(wanted.sum() + guessed.sum(), 1)),
        "word_accuracy": float(100 * (wanted == guessed).all(1).mean()),
    }


def train_network(
    model: MorphsegForTokenClassification, vocabulary: Vocabulary, data: TrainingData, options: NetworkOptions
) -> None:
    with TemporaryDirectory(prefix="morphseg-") as scratch, _without_stock_bars():
        args = training_arguments(data, options, scratch)
        # Every process must look for the best checkpoint where the first one writes it.
        [args.output_dir] = broadcast_object_list([args.output_dir])
        bar = ProgressBar()
        callbacks = [bar, *options.callbacks]
        if args.load_best_model_at_end and not any(
            isinstance(one, EarlyStoppingCallback) for one in callbacks
        ):
            callbacks.append(EarlyStoppingCallback(options.patience))
        trainer = MorphsegTrainer(
            model,
            args,
            data_collator=dict,
            train_dataset=LabelledWords(data.lexicon, vocabulary, options.splicing, args.seed),
            eval_dataset=LabelledWords(data.dev, vocabulary) if len(data.dev.words) else None,
            processing_class=vocabulary.tokenizer(model.config.language),
            compute_metrics=compute_metrics,
            callbacks=callbacks,
        )
        trainer.remove_callback(PrinterCallback)
        if checkpoint := _checkpoint(options.resume_from_checkpoint, args.output_dir, scratch):
            _check_same_network(checkpoint, model, vocabulary)
        try:
            trainer.train(checkpoint)
        finally:
            bar.close()
        trainer.accelerator.wait_for_everyone()
        # Mixed precision wraps `forward`, and the wrapper would round the answers and not pickle.
        trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    if not model.has_sane_weights():
        raise MorphsegError("Training diverged. Use a lower learning_rate.")


def _checkpoint(resume: bool | str | Path, output_dir: str, scratch: str) -> str | None:
    """The checkpoint to resume from, if any."""
    if resume is True:
        if output_dir == scratch:
            raise MorphsegError("To resume, pass training_args with the interrupted run's output_dir.")
        if (last := get_last_checkpoint(output_dir)) is None:
            warn(f"{output_dir} holds no checkpoint, so training starts from the beginning.")
        return last
    if resume and not Path(resume, "trainer_state.json").is_file():
        raise MorphsegError(f"{resume} is not a checkpoint. Name a checkpoint-N folder, or pass True.")
    return str(resume) if resume else None


def _check_same_network(
    checkpoint: str, model: MorphsegForTokenClassification, vocabulary: Vocabulary
) -> None:
    """The Trainer would load another run's weights under this run's letters, without a word."""
    saved, saved_vocabulary = load_network(Path(checkpoint))
    same_shape = all(
        getattr(saved.config, name) == getattr(model.config, name) for name in ("network", *SHAPE)
    )
    if not same_shape or saved_vocabulary.tokens != vocabulary.tokens:
        raise MorphsegError(
            f"{checkpoint} is from another lexicon or network. Resume with the interrupted run's arguments."
        )


@contextmanager
def _without_stock_bars() -> Iterator[None]:
    """transformers draws a bar for each checkpoint that it writes, even into a log file."""
    previous = set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        set_tqdm_hook(previous)
