"""Fine-tunes the BERT in a folder on Σ rows · dy, and prints its first gradients and its last weights."""
import json
import sys

import torch
from transformers import BertModel

job = json.load(sys.stdin)
model = BertModel.from_pretrained(job["folder"], add_pooling_layer=False).train()
model.embeddings.requires_grad_(False)
tuned = dict(model.encoder.named_parameters())
groups = [
    {"params": [weight for weight in tuned.values() if weight.dim() == dimensions], "weight_decay": decay}
    for dimensions, decay in [(2, job["decay"]), (1, 0)]
]
optimizer = torch.optim.AdamW(groups, lr=job["rate"], betas=(0.9, 0.98))

gradients = None
for step in range(1, job["steps"] + 1):
    # Laminer adds ε before the bias correction, as in section 2 of Kingma and Ba.
    for group in optimizer.param_groups:
        group["eps"] = 1e-8 / (1 - 0.98**step) ** 0.5
    rows = []
    for pieces in job["texts"]:
        ids = torch.tensor([[2, *(piece for word in pieces for piece in word), 3]])
        mean = torch.cat(model(ids, output_hidden_states=True).hidden_states[-4:]).mean(0)
        rows += [word.mean(0) for word in mean[1:-1].split([len(word) for word in pieces])]
    (torch.stack(rows) * torch.tensor(job["dy"])).sum().backward()
    gradients = gradients or {name: weight.grad.tolist() for name, weight in tuned.items()}
    torch.nn.utils.clip_grad_norm_(tuned.values(), job["clip"])
    optimizer.step()
    optimizer.zero_grad()
json.dump({"gradients": gradients, "weights": {name: weight.tolist() for name, weight in tuned.items()}}, sys.stdout)
