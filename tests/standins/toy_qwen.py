"""A model of Qwen3's architecture with random weights, and a tokenizer that splits words as Qwen's does."""

import tokenizers
import torch
import transformers
from tokenizers import pre_tokenizers

from footwork.models.local.vocabulary import QWEN_WORDS


def write(folder):
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    words = pre_tokenizers.Split(tokenizers.Regex(QWEN_WORDS), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([words, pre_tokenizers.ByteLevel(False, use_regex=False)])
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=320, initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), special_tokens=["<|im_end|>"]
    )
    tokenizer.train_from_iterator(
        ["Request: Refund the last order. Call: Result: Answer: Thought: the customer"], trainer
    )
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<|im_end|>").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 96, "head_dim": 32, "num_attention_heads": 4}
    config = transformers.Qwen3Config(
        vocab_size=320, num_hidden_layers=2, num_key_value_heads=2, initializer_range=0.15, eos_token_id=0, **sizes
    )
    transformers.Qwen3ForCausalLM(config).save_pretrained(folder)
    return folder
