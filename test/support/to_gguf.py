"""Downloads SmolVLM, and writes its language model and image encoder for llama.cpp: to_gguf.py REPOSITORY FOLDER."""

import json
import sys
from pathlib import Path

import gguf
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from transformers import AutoConfig, AutoTokenizer

source, folder = (
    Path(snapshot_download(sys.argv[1], allow_patterns=["model.safetensors", "*.json", "*.txt"])),
    Path(sys.argv[2]),
)
config = AutoConfig.from_pretrained(source)
text, vision = config.text_config, config.vision_config
tensors = load_file(source / "model.safetensors")


def save(writer, architecture, layers, own):
    names = gguf.get_tensor_name_map(architecture, layers)
    for name, tensor in own.items():
        name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        is_small = tensor.ndim != 2 or "position_embd" in name
        writer.add_tensor(name, (tensor.float() if is_small else tensor.half()).numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def interleaved(name, tensor):
    """llama.cpp rotates neighbouring pairs of a head's values, and Transformers its two halves."""
    if not name.endswith(("q_proj.weight", "k_proj.weight")):
        return tensor
    return tensor.reshape(-1, 2, text.head_dim // 2, text.hidden_size).swapaxes(1, 2).reshape(tensor.shape)


writer = gguf.GGUFWriter(folder / "model.gguf", "llama")
writer.add_block_count(text.num_hidden_layers)
writer.add_context_length(text.max_position_embeddings)
writer.add_embedding_length(text.hidden_size)
writer.add_feed_forward_length(text.intermediate_size)
writer.add_head_count(text.num_attention_heads)
writer.add_head_count_kv(text.num_key_value_heads)
writer.add_layer_norm_rms_eps(text.rms_norm_eps)
writer.add_rope_freq_base(json.loads((source / "config.json").read_text())["text_config"]["rope_theta"])
tokenizer = AutoTokenizer.from_pretrained(source)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokenizer.convert_ids_to_tokens(list(range(text.vocab_size))))
added = tokenizer.added_tokens_decoder
writer.add_token_types(
    [gguf.TokenType.CONTROL if i in added else gguf.TokenType.NORMAL for i in range(text.vocab_size)]
)
gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)
of_text = {name: tensor for name, tensor in tensors.items() if name.startswith(("model.text_model.", "lm_head."))}
renamed = {name.replace("text_model.", ""): interleaved(name, tensor) for name, tensor in of_text.items()}
save(writer, gguf.MODEL_ARCH.LLAMA, text.num_hidden_layers, renamed)

writer = gguf.GGUFWriter(folder / "mmproj.gguf", "clip")
writer.add_clip_has_vision_encoder(True)
writer.add_clip_projector_type("idefics3")
writer.add_vision_block_count(vision.num_hidden_layers)
writer.add_vision_embedding_length(vision.hidden_size)
writer.add_vision_feed_forward_length(vision.intermediate_size)
writer.add_vision_head_count(vision.num_attention_heads)
writer.add_vision_attention_layernorm_eps(vision.layer_norm_eps)
writer.add_vision_use_gelu(True)
writer.add_vision_patch_size(vision.patch_size)
# For speed, a picture is one tile of half the usual side, with every other position.
writer.add_vision_image_size(vision.image_size // 2)
writer.add_vision_preproc_image_size(vision.image_size // 2)
writer.add_vision_image_mean([0.5] * 3)
writer.add_vision_image_std([0.5] * 3)
writer.add_vision_projection_dim(text.hidden_size)
writer.add_vision_projector_scale_factor(config.scale_factor)
of_vision = {name: tensor for name, tensor in tensors.items() if name not in of_text}
positions, side = "model.vision_model.embeddings.position_embedding.weight", vision.image_size // vision.patch_size
of_vision[positions] = tensors[positions].reshape(side, side, -1)[::2, ::2].flatten(0, 1)
save(writer, gguf.MODEL_ARCH.MMPROJ, vision.num_hidden_layers, of_vision)
