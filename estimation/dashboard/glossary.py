"""One line on each term, shown wherever the term appears."""

MEANINGS = {
    "joint MAP": "The most probable combination of all the parameters at once.",
    "MLE": "Maximum likelihood estimate: the value that makes the data most probable.",
    "MAP": "Maximum a posteriori: the most probable value, given both prior and data.",
    "HDI": "Highest-density interval: the shortest range that holds this much of the posterior.",
    "equal-tailed": "The credible interval that leaves the same probability out on each side.",
    "confidence": "Made by a recipe that covers the truth in this share of repeated experiments.",
    "credible": "A range that holds the truth with this probability, given prior and data.",
    "median": "The truth is as likely to lie above this value as below it.",
    "mean": "The average of all values, each weighted by its probability.",
    "SD": "Standard deviation: the typical distance from the mean.",
    "log evidence": "The logarithm of how probable these data were under the prior.",
    "evidence": "How probable these data were under the prior.",
    "Bayes factor": "How many times better one prior predicted the data than another.",
    "expected loss": "How much you give up, on average, if you choose this and another is better.",
    "predictive": "The distribution of new data, allowing for all that is unknown.",
    "plug-in": "A prediction that treats one estimate as if it were the truth.",
    "prior": "What you believe about the parameter before seeing these data.",
    "likelihood": "How well each value of the parameter explains the data.",
    "posterior": "What to believe after the data: prior times likelihood, scaled to a total of 1.",
}
