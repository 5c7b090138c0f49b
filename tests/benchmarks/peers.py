"""Times netcarlo's training step beside JAX, PyTorch and scikit-learn, on one core.

    micromamba create -y -p PEERS -c conda-forge python=3.11 jax 'jaxlib=*=cpu*' pytorch-cpu \
        scikit-learn
    PEERS/bin/python tests/benchmarks/peers.py [steps|cell]
"""
import csv
import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[2]
NETCARLO = os.environ.get("NETCARLO", str(ROOT / "build" / "netcarlo"))
JAX_NETWORKS = 16

Workload = dict[str, str]
Epoch = Callable[[], float]  # trains for one epoch, and returns its loss


def netcarlo(*arguments: str) -> list[dict[str, str]]:
    output = subprocess.check_output([NETCARLO, *arguments], text=True, stderr=subprocess.DEVNULL)
    return list(csv.DictReader(io.StringIO(output)))


def sizes_of(workload: Workload) -> list[int]:
    return [int(workload["inputs"]), *map(int, workload["widths"].split("-")), 1]


def scikit_learn(workload: Workload, x: Any, y: Any) -> Epoch:
    """It has neither RMSProp nor dropout, so it gets Adam and less to do."""
    from sklearn.neural_network import MLPRegressor

    model = MLPRegressor(hidden_layer_sizes=sizes_of(workload)[1:-1], alpha=0, random_state=0,
                         batch_size=int(workload["batch"]))
    return lambda: float(model.partial_fit(x, y).loss_)


def pytorch(workload: Workload, x: Any, y: Any) -> Epoch:
    import torch

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    sizes, dropout = sizes_of(workload), float(workload["dropout"])
    model = torch.nn.Sequential(torch.nn.Linear(sizes[0], sizes[1]))
    for inputs, units in zip(sizes[1:], sizes[2:]):
        model.append(torch.nn.ReLU(inplace=True))
        if dropout:
            model.append(torch.nn.Dropout(dropout))
        model.append(torch.nn.Linear(inputs, units))
    optimizer = (torch.optim.Adam(model.parameters(), fused=True) if workload["optimizer"] == "adam"
                 else torch.optim.RMSprop(model.parameters(), 1e-3, 0.9, foreach=True))
    features, targets, batch = torch.tensor(x), torch.tensor(y), int(workload["batch"])

    def epoch() -> float:
        order, losses = torch.randperm(len(x)), []
        for rows, wanted in zip(features[order].split(batch), targets[order].split(batch)):
            optimizer.zero_grad()
            loss = torch.nn.functional.mse_loss(model(rows).squeeze(1), wanted)
            loss.backward()
            optimizer.step()
            losses.append(loss.detach())
        return float(torch.stack(losses).mean())

    return epoch


def jax_ensemble(workload: Workload, x: Any, y: Any) -> Epoch:
    """JAX at its best: many networks in one compiled epoch, rows last, and NumPy's draws."""
    sizes, dropout = sizes_of(workload), float(workload["dropout"])
    narrow = workload["products"] == "fused"  # one loop, instead of calls to a matrix product
    os.environ["XLA_FLAGS"] = (
        "--xla_cpu_multi_thread_eigen=false --xla_cpu_enable_fast_math=true "
        "--xla_cpu_prefer_vector_width=512" + narrow * (
            " --xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000000"))
    os.environ["JAX_CPU_ENABLE_ASYNC_DISPATCH"] = "0"
    import jax
    import jax.numpy as jnp
    import numpy as np

    rng, batch = np.random.default_rng(0), int(workload["batch"])
    steps, adam = -(-len(x) // batch), workload["optimizer"] == "adam"
    real = (np.arange(steps * batch) < len(x)).reshape(steps, batch)
    shares = np.float32(real / real.sum(axis=1, keepdims=True))
    starts = np.cumsum([0, *sizes[1:-1]])

    def loss_of(layers: Any, rows: Any, wanted: Any, share: Any, draws: Any) -> Any:
        values = rows.T
        for number, (weights, biases) in enumerate(layers):
            if number:
                values = jax.nn.relu(values)
            if number and dropout:
                kept = draws[starts[number - 1]:starts[number]] >= int(dropout * 2**16)
                values = jnp.where(kept, values / (1 - dropout), 0)
            values = biases[:, None] + (jnp.sum(weights[..., None] * values[:, None, :], axis=0)
                                        if narrow else weights.T @ values)
        return jnp.sum(share * jnp.square(values[0] - wanted))

    def step(state: Any, given: Any) -> Any:
        layers, first, second, count = state
        loss, slopes = jax.value_and_grad(loss_of)(layers, *given)
        keep, rate = (0.999 if adam else 0.9), 1e-3
        second = jax.tree.map(lambda v, g: keep * v + (1 - keep) * g * g, second, slopes)
        if adam:
            slopes = first = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, first, slopes)
            rate *= jnp.sqrt(1 - keep**count) / (1 - 0.9**count)
        layers = jax.tree.map(lambda w, g, v: w - rate * g * jax.lax.rsqrt(v + 1e-14),
                              layers, slopes, second)
        return (layers, first, second, count + 1), loss

    def one_network(state: Any, order: Any, draws: Any) -> Any:
        return jax.lax.scan(step, state, (jnp.array(x)[order], jnp.array(y)[order], shares, draws))

    compiled = jax.jit(jax.vmap(one_network), donate_argnums=0)
    layers = [(jnp.array(rng.normal(0, a**-0.5, (JAX_NETWORKS, a, b)), "float32"),
               jnp.zeros((JAX_NETWORKS, b))) for a, b in zip(sizes, sizes[1:])]
    state = (layers, jax.tree.map(jnp.zeros_like, layers), jax.tree.map(jnp.zeros_like, layers),
             jnp.ones(JAX_NETWORKS))
    slots = np.broadcast_to(np.arange(steps * batch, dtype="int32") % len(x),
                            (JAX_NETWORKS, steps * batch))
    draw_shape = (JAX_NETWORKS, steps, starts[-1] if dropout else 0, batch)

    def epoch() -> float:
        nonlocal state
        order = rng.permuted(slots, axis=1).reshape(JAX_NETWORKS, steps, batch)
        draws = rng.bit_generator.random_raw(int(np.prod(draw_shape)) // 4).view("uint16")
        state, losses = compiled(state, order, draws.reshape(draw_shape))
        return float(np.mean(np.asarray(losses)))

    return epoch


PEERS = {"JAX": jax_ensemble, "PyTorch": pytorch, "scikit-learn": scikit_learn}


def time_peer(peer: str, workload: Workload) -> float:
    """Microseconds a step and network, in the fastest epoch, as `netcarlo bench` counts."""
    import numpy as np

    shape = int(workload["rows"]), int(workload["inputs"])
    x = np.random.default_rng(0).standard_normal(shape, "float32")
    epoch = PEERS[peer](workload, x, np.sin(x).sum(axis=1))
    first_loss = loss = epoch()
    fastest, end = float("inf"), time.process_time() + 1.5
    while (start := time.process_time()) < end:
        loss = epoch()
        fastest = min(fastest, time.process_time() - start)
    if not loss < first_loss:
        sys.exit(f"{peer} did not learn")
    steps = -(-len(x) // int(workload["batch"]))
    return 1e6 * fastest / steps / (JAX_NETWORKS if peer == "JAX" else 1)


def compare_steps() -> None:
    print("| Workload | µs a step | Of peak | " + " | ".join(PEERS) + " |")
    for listed in netcarlo("bench", "--workload=all", "--seconds=0.001", "--format=csv"):
        name = listed["workload"]
        own = netcarlo("bench", f"--workload={name}", "--seconds=1.5", "--format=csv")[0]
        ours = float(own["us_per_step"])
        cells = [name, f"{ours:.3g}", f"{float(own['peak_fraction']):.0%}"]
        for peer in PEERS:
            if peer == "PyTorch" or name in ("S", "M", "B"):
                # In a process of its own, as XLA reads its flags once.
                ways = ["fused", "plain"] if peer == "JAX" else ["plain"]
                theirs = min(float(subprocess.check_output(
                    [sys.executable, __file__, "peer", peer, json.dumps({**own, "products": way})]))
                    for way in ways)
                cells.append(f"{theirs:.3g} ({theirs / ours:.1f}×)")
            else:
                cells.append("")
        print("| " + " | ".join(cells) + " |", flush=True)


CELL = """
data:
  model5:
    train: 1200
    test: 300
    let: {m: "choice(-4, 1, 1, 1)"}
    inputs: {x1..x4: "normal(m, 1)"}
    mean: (-8*x1 + 2*x2 + 2*x3 + 2*x4) * (4*x1 - 0.5*x2)
    noise: normal(0, 1)
methods:
  optimal: {kind: network, size: 60}
  cv: {kind: network, architecture: random, size: 60, draw: sequential}
"""


def compare_cell(folder: str) -> None:
    """One replication of one cell of Table 2: the same rows, candidates and epochs."""
    import numpy as np
    from sklearn.model_selection import RandomizedSearchCV
    from sklearn.neural_network import MLPRegressor

    study, results = f"{folder}/cell.yaml", f"{folder}/cell.h5"
    Path(study).write_text(CELL)
    netcarlo("run", study, "-o", results)
    ours = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    fits, trials = (netcarlo("summary", results, f"--table={name}", "--format=csv")
                    for name in ("fits", "trials"))
    rows = np.array([[float(value) for value in list(row.values())[:5]]
                     for row in netcarlo("sample", study)])
    spread = rows[:1200].std(axis=0)
    rows = np.float32((rows - rows[:1200].mean(axis=0)) / spread)
    shapes = [tuple(map(int, row["widths"].split("-"))) for row in (fits[0], *trials)]
    network = MLPRegressor(hidden_layer_sizes=shapes[0], batch_size=32, max_iter=500,
                           n_iter_no_change=500, random_state=0)
    search = RandomizedSearchCV(network, {"hidden_layer_sizes": shapes[1:]}, n_iter=10, cv=3,
                                scoring="neg_mean_squared_error")
    start = time.process_time()
    errors = [float(np.mean((model.fit(rows[:1200, :4], rows[:1200, 4]).predict(rows[1200:, :4])
                             - rows[1200:, 4])**2) * spread[4]**2) for model in (network, search)]
    theirs = time.process_time() - start
    print(f"netcarlo {ours:.2f} s, test MSE {[round(float(fit['mse']), 2) for fit in fits]}")
    print(f"scikit-learn {theirs:.1f} s ({theirs / ours:.0f}×), test MSE {np.round(errors, 2)}")


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    warnings.simplefilter("ignore")
    wanted = sys.argv[1:] or ["steps", "cell"]
    if wanted[0] == "peer":
        print(time_peer(wanted[1], json.loads(wanted[2])))
    if "cell" in wanted:
        with tempfile.TemporaryDirectory() as folder:
            compare_cell(folder)
    if "steps" in wanted:
        compare_steps()


if __name__ == "__main__":
    main()
