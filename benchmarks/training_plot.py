"""Plots quality against training time, for kee and gensim at several numbers of epochs. Needs matplotlib.

KEE_DATA=DATA python benchmarks/training_plot.py WORK CORPUS --out docs/speed.png
"""

from matplotlib import pyplot, ticker
from training_data import SETS, Corpus, parser_for

THREADS = 2


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--out", required=True)
    options = parser.parse_args()
    corpus = Corpus(options.corpora[0], options.work)
    curves = {
        "kee, with knowledge": {
            epochs: corpus.kee_with_knowledge(options.conceptnet, epochs=epochs, threads=THREADS)
            for epochs in (1, 2, 5, 10)
        },
        "kee, text only": {epochs: corpus.kee(epochs=epochs, threads=THREADS) for epochs in (1, 2, 5, 10)},
        "gensim": {epochs: corpus.gensim(dim=100, epochs=epochs, threads=THREADS) for epochs in (1, 5)},
    }
    figure, panels = pyplot.subplots(1, len(SETS), figsize=(9, 3.4), layout="constrained")
    for panel, dataset in zip(panels, SETS, strict=True):
        for (name, runs), colour in zip(curves.items(), ("#009e73", "#0072b2", "#d55e00"), strict=True):
            points = [(run["train_seconds"], run[dataset]) for run in runs.values()]
            panel.plot(*zip(*points, strict=True), "o-", color=colour, label=name)
            for epochs, point in zip(runs, points, strict=True):
                panel.annotate(epochs, point, (4, -10), textcoords="offset points", color=colour, size=8)
        panel.set(xscale="log", xlabel=f"Seconds of training on {THREADS} threads", ylabel="Spearman")
        panel.set_title(f"{dataset} (numbers are epochs)", size=11)
        panel.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(options.out, dpi=110)


if __name__ == "__main__":
    main()
