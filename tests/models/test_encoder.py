import json
import pickle
import re
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.news import stories

import farfield as ff
from farfield.core.batch import batch_of
from farfield.models.encoder.pieces import Pieces

RELEASED = Path(__file__).parents[1] / "released/v1-encoder.ff"
TEXT = "We met Dr. Barfolkes Denrixmun today. We flew to Tovselgim at noon."
NAMES = [("Barfolkes Denrixmun", "PER"), ("Tovselgim", "LOC")]
SYLLABLES = re.findall("...", "bardenfolgimhulkeslormunpavrixseltov")
WORDS = re.findall(r"\S+", "we met dr . today flew to at noon all eyes were on again")
# A chain model that sees nothing, so that whatever is right was the encoder's doing.
BLIND = {"templates": ["bias@1"], "tokeniser": "words@2", "task_constraints": False}


def save_tiny(folder, kind="bert", **sizes):
    import torch
    import transformers

    torch.manual_seed(0)
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*special, *WORDS, *SYLLABLES, *(f"##{each}" for each in SYLLABLES)]
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(pieces), hidden_size=16, num_hidden_layers=1, num_attention_heads=2,
        max_position_embeddings=40, pad_token_id=0, **(sizes or {"intermediate_size": 16}),
    )  # fmt: skip
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("my_secrets") / "tiny")


@pytest.fixture(scope="module")
def tagger(tiny):
    return ff.train(stories(40, 0), "entities", encoder=tiny, epochs=4, iterations=15, threads=1)


def found(tagger, text=TEXT, **options):
    return [(span.text, span.label) for span in tagger.tag(text, **options).spans]


@given(
    st.lists(st.lists(st.integers(1, 40), min_size=1, max_size=6), min_size=1, max_size=3),
    st.integers(8, 30),
    st.booleans(),
)
def test_windows_hold_whole_sentences_of_one_document(documents, room, at_random):
    sentences = np.cumsum([0, *(size for document in documents for size in document)])
    bounds = np.cumsum([0, *map(sum, documents)])
    pieces = Pieces(None, None, None, sentences, bounds, None)
    windows = pieces.windows(room, np.random.default_rng(0) if at_random else None)
    assert [p for w in windows for p in range(w.low, w.high)] == list(range(bounds[-1]))
    for first, end, low, _ in windows:
        assert end - first <= room
        assert not any(first < bound < end for bound in bounds)
        own = sentences.searchsorted(low, "right")
        if sentences[own] - sentences[own - 1] <= room:
            assert first in sentences and end in sentences


@pytest.mark.parametrize(
    ("module", "extra"), [("onnxruntime", "encoder"), ("tokenizers", "encoder")]
)
def test_tagging_without_the_extra_names_the_install_command(module, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ff.FarfieldError, match=rf'pip install "\.\[{extra}\]"'):
        ff.load(RELEASED).tag(TEXT)


def test_training_without_the_extra_fails_before_any_training(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ff.FarfieldError, match=r'pip install "\.\[transformers\]"'):
        ff.train(stories(4, 0), encoder="some/model", progress=pytest.fail)


def test_options_that_could_do_nothing_are_refused():
    with pytest.raises(ff.FarfieldError, match="--epochs is for training an encoder"):
        ff.train(stories(4, 0), epochs=2)
    lines = ff.Document("one line\nand the next", [ff.Span(0, 8, "head")])
    with pytest.raises(ff.FarfieldError, match="labels whole lines"):
        ff.train([lines], tokeniser="lines", encoder="some/model")


@pytest.mark.extras
def test_a_model_with_an_encoder_refuses_another():
    with pytest.raises(ff.FarfieldError, match="has an encoder, and keeps it"):
        ff.train(stories(4, 0), start=RELEASED, encoder="some/model")


@pytest.mark.extras
def test_a_released_encoder_gives_the_same_spans():
    assert found(ff.load(RELEASED)) == NAMES


@pytest.mark.extras
def test_the_encoder_learns_what_the_chain_cannot(tiny):
    documents = list(stories(60, 0))
    assert found(ff.train(documents, **BLIND)) == []
    tagger = ff.train(documents, encoder=tiny, epochs=30, **BLIND)
    assert [text for text, _ in found(tagger)] == [text for text, _ in NAMES]


@pytest.mark.extras
def test_it_learns_in_bfloat16_where_the_processor_has_it(tiny, monkeypatch):
    import torch

    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    kinds = set()

    def note(module, given, result):
        if isinstance(module, torch.nn.Linear) and module.training:
            kinds.add(result.dtype)

    with torch.nn.modules.module.register_module_forward_hook(note):
        tagger = ff.train(stories(60, 0), encoder=tiny, epochs=30, device="cpu", **BLIND)
    assert kinds == {torch.bfloat16}
    assert [text for text, _ in found(tagger)] == [text for text, _ in NAMES]


@pytest.mark.extras
def test_the_lattice_is_the_weighted_sum(tagger):
    model, batch = tagger.model, batch_of([tagger.tokenise(TEXT)], None)
    chain, logs, both = model.chain.lattice(batch), model.network.logs(batch), tagger.lattice(TEXT)
    assert np.exp(logs).sum(axis=1) == approx(1, abs=1e-4)
    assert both.scores == approx((1 - model.share) * chain.scores + model.share * logs)
    assert both.transitions == approx((1 - model.share) * chain.transitions)


@pytest.mark.extras
def test_constraints_explanations_and_corrections_work_on_top(tagger):
    gold = list(stories(10, 1))
    local, whole = (list(tagger.tag_many(gold, local=flag)) for flag in (True, False))
    wrong = [
        sum(len(set(a.spans) - set(b.spans)) for a, b in zip(gold, x, strict=True))
        for x in (local, whole)
    ]
    assert wrong[1] < wrong[0] / 2
    assert any(change.evidence for document in whole for change in document.changes)
    corrected = ff.correct(tagger, TEXT, [ff.Span(49, 58, "PER")])
    assert [span.label for span in corrected.spans] == ["PER", "PER"]


@pytest.mark.extras
@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        ("bert", {}),
        ("roberta", {}),
        ("mpnet", {}),
        ("distilbert", {"hidden_dim": 16}),
        ("electra", {"embedding_size": 8, "intermediate_size": 16}),
    ],
)
def test_the_8_bit_network_and_its_restored_copy_score_as_torch_does(kind, sizes, tmp_path):
    import torch

    from farfield.features.encoder import fit_encoder
    from farfield.models.encoder.classifier import pretrained
    from farfield.models.encoder.exporting import exported, trainable_of

    batch = batch_of([ff.Document.from_tokens(["We", "met", "Dr.", "Barfol", "Denrix"])], None)
    cues, folder = fit_encoder(batch, ["letter-case@1"]), save_tiny(tmp_path, kind, **sizes)
    trainable = pretrained(str(folder), cues, ("O", "a", "b"))
    for weight in trainable.classifier.parameters():
        weight.data += 0.2 * torch.randn(weight.shape)
    network, reader = exported(trainable), trainable.reader
    [window] = (pieces := reader.pieces(batch)).windows(reader.room)
    inputs = [torch.tensor(each)[None] for each in reader.inputs(pieces, window)]
    # After [CLS]: we, met, dr ., bar ##fol, den ##rix.
    expected = trainable.classifier(*inputs)[0, [1, 2, 3, 5, 7]].detach().numpy()
    assert expected.std(axis=0).max() > 0.15
    assert network.logs(batch) == approx(expected, abs=0.06)
    again = trainable_of(network, network.names).classifier.eval()
    assert again(*inputs)[0, [1, 2, 3, 5, 7]].detach().numpy() == approx(expected, abs=0.06)


@pytest.mark.extras
def test_scores_depend_on_neither_other_documents_nor_threads(tagger, monkeypatch):
    texts = [TEXT, "", "[SEP] \x00 \ud800 " + "x" * 100_000, "Bar met us , " * 90, TEXT * 30]
    alone = [tagger.tag(text).to_dict() for text in texts]
    monkeypatch.setenv("FARFIELD_THREADS", "3")
    fresh = pickle.loads(pickle.dumps(tagger))
    assert [document.to_dict() for document in fresh.tag_many(texts)] == alone


@pytest.mark.extras
def test_a_correction_does_not_run_the_encoder_again(monkeypatch):
    from farfield.models.encoder import network

    runs, run = [], network._run
    monkeypatch.setattr(network, "_run", lambda *given: runs.append(1) or run(*given))
    tagger = ff.load(RELEASED)
    assert found(tagger) == NAMES and runs
    runs.clear()
    assert ff.correct(tagger, TEXT, [ff.Span(49, 58, "PER")]).spans[1].label == "PER"
    assert not runs


@pytest.mark.extras
def test_a_model_file_needs_no_torch_and_names_no_folder(tagger, tmp_path):
    import subprocess

    tagger.save(path := tmp_path / "m.ff")
    tree = zlib.decompress(safetensors.numpy.load_file(path)["tree"].tobytes()).decode()
    assert "my_secrets" not in tree and b"my_secrets" not in tagger.model.network.graph.tobytes()
    program = f"""
import sys
sys.modules.update(torch=None, transformers=None, onnx=None, huggingface_hub=None)
import farfield as ff
print([(span.text, span.label) for span in ff.load({str(path)!r}).tag({TEXT!r}).spans])
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout.strip() == str(NAMES), printed.stderr
    assert found(pickle.loads(pickle.dumps(tagger))) == NAMES


def tampered(model):
    import onnx
    from onnx.helper import make_attribute, make_function, make_node, make_opsetid

    def outside(tensor):
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights.bin")

    constant = next(node for node in model.graph.node if node.op_type == "Constant")
    inner = onnx.helper.make_graph([], "inner", [], [])
    return {
        "a node's domain": lambda: model.graph.node.append(make_node("X", [], [], domain="my")),
        "an operator set": lambda: model.opset_import.append(make_opsetid("my", 1)),
        "a function": lambda: model.functions.append(make_function("my", "X", [], [], [], [])),
        "a weight": lambda: outside(model.graph.initializer[0]),
        "a constant": lambda: outside(constant.attribute[0].t),
        "a subgraph": lambda: constant.attribute.append(make_attribute("body", inner)),
    }


@pytest.mark.extras
@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("a node's domain", "custom operators"),
        ("an operator set", "custom operators"),
        ("a function", "custom operators"),
        ("a weight", "external data"),
        ("a constant", "external data"),
        ("a subgraph", "an unknown part"),
    ],
)
def test_a_file_with_custom_operators_or_external_data_is_refused(part, message, tmp_path):
    import onnx

    tagger = ff.load(RELEASED)
    model = onnx.load_from_string(tagger.model.network.graph.tobytes())
    tampered(model)[part]()
    vars(tagger.model.network)["graph"] = np.frombuffer(model.SerializeToString(), np.uint8)
    tagger.save(tmp_path / "m.ff")
    with pytest.raises(ff.FarfieldError, match=f"m.ff: its encoder has {message}"):
        ff.load(tmp_path / "m.ff")


@pytest.mark.parametrize("end", [1, 40, -1])
def test_a_graph_that_is_cut_short_is_refused(end):
    network = ff.load(RELEASED).model.network
    with pytest.raises(ff.FarfieldError, match="not an ONNX model"):
        replace(network, graph=network.graph[:end])


@pytest.mark.extras
def test_a_stored_configuration_cannot_name_code():
    from farfield.models.encoder.classifier import _configuration

    stored = json.loads(ff.load(RELEASED).model.network.config)
    named = {"auto_map": {"AutoModel": "a/b--c.D"}, "_attn_implementation": "a/b"}
    config = _configuration(json.dumps({**stored, **named, "attn_implementation": "a/b"}))
    assert "a/b" not in repr(vars(config))


@pytest.mark.extras
@pytest.mark.parametrize("stop", [3, 11])
def test_an_interrupted_training_resumes_to_the_same_model(stop, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("farfield.models.encoder.tuning._SECONDS_BETWEEN_SAVES", 0)
    steps = []

    def train(stop=None, count=30, **options):
        def progress(stage, step, most, loss):
            if stage == "encoder":
                steps.append(step)
                if step == stop:
                    raise KeyboardInterrupt

        documents = stories(count, 0)
        return ff.train(documents, encoder=tiny, epochs=3, progress=progress, **BLIND, **options)

    whole, checkpoint = train().model, tmp_path / "run.checkpoint"
    every_step, steps[:] = [*steps], []
    with pytest.raises(KeyboardInterrupt):
        train(stop, checkpoint=checkpoint)
    resumed = train(checkpoint=checkpoint).model
    assert steps == every_step
    assert resumed.share == whole.share
    assert resumed.network.graph.tobytes() == whole.network.graph.tobytes()
    stages = []
    for other in {"epochs": 3, "seed": 1}, {"epochs": 4}:
        given = {"checkpoint": checkpoint, "progress": lambda stage, *_: stages.append(stage)}
        with pytest.raises(ff.FarfieldError, match="was begun with --epochs 3 --seed 0"):
            ff.train(stories(30, 0), encoder=tiny, **given, **BLIND, **other)
    assert not stages


@pytest.mark.extras
def test_held_out_scores_come_from_an_encoder_that_has_not_seen_that_text(tiny):
    from farfield.features.encoder import fit_encoder
    from farfield.models.encoder.classifier import pretrained
    from farfield.models.encoder.tuning import Tuning, fine_tune

    batch = batch_of(list(stories(20, 0)), None)
    held = np.arange(len(batch.offsets) - 1) < 16
    tokens = held.repeat(np.diff(batch.offsets))

    def run(tag_of_held):
        trainable = pretrained(str(tiny), fit_encoder(batch, ["letter-case@1"]), ("a", "b"))
        gold = np.where(tokens, tag_of_held, np.arange(len(batch)) % 2)
        logs = fine_tune(trainable, Tuning(batch, gold, np.ones(len(batch)), held, epochs=3))
        return logs, trainable.classifier.bias.detach().numpy()

    (first, first_bias), (second, second_bias) = run(0), run(1)
    assert first[tokens].all() and not first[~tokens].any()
    assert (first == second).all()
    # It is learnt from afterwards.
    assert first_bias[0] > second_bias[0]


@pytest.mark.extras
def test_partial_labels_teach_no_false_names(tiny):
    def partly(document):
        return replace(document, spans=document.spans[:1], partial=True)

    documents = [*stories(12, 0), *map(partly, stories(40, 1))]
    assert found(ff.train(documents, "entities", encoder=tiny, epochs=4, iterations=15)) == NAMES


@pytest.mark.extras
def test_adapting_trains_the_encoder_further_and_adds_a_label(tagger):
    def with_times(document):
        at = document.text.index("noon")
        return replace(document, spans=(*document.spans, ff.Span(at, at + 4, "TIME")))

    adapted = ff.train(map(with_times, stories(12, 2)), start=tagger, epochs=120)
    assert found(adapted) == [*NAMES, ("noon", "TIME")]
    network, batch = adapted.model.network, batch_of([adapted.tokenise(TEXT)], None)
    # A new label's tags all begin alike.
    noon = dict(zip(network.names, network.logs(batch)[-2], strict=True))
    assert noon["S-TIME"] > noon["B-TIME"] + 1


@pytest.mark.extras
def test_an_encoder_can_be_added_to_a_trained_model(tiny):
    chain = ff.train(stories(20, 0), "entities", iterations=15)
    both = ff.train(stories(8, 1), start=chain, encoder=tiny, epochs=2)
    assert both.model.network.origin == "tiny" and found(both) == NAMES


@pytest.mark.extras
def test_what_is_no_encoder_is_refused(tiny, tmp_path):
    import transformers

    transformers.GPT2Config().save_pretrained(tmp_path / "gpt")
    for name, message in [
        (tmp_path / "gpt", "it is a gpt2, and not an encoder like BERT"),
        (tmp_path / "missing", "is no folder"),
        (tmp_path, "cannot load the encoder"),
        ("no name/of/a model", "Check that the name is whole"),
    ]:
        with pytest.raises(ff.FarfieldError, match=message):
            ff.train(stories(4, 0), encoder=name, progress=pytest.fail)
    with pytest.raises(ff.FarfieldError, match="cannot use the device 'abacus'"):
        ff.train(stories(4, 0), encoder=tiny, device="abacus", progress=pytest.fail)
