"""The words that papers use around their scores, whatever the field."""

import re
from typing import Final


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words in any case. In `pattern`, white space is ignored and _ is an optional gap."""
    spelled = re.sub(r"\s+", "", pattern).replace("_", "[-_ ]?")
    return re.compile(rf"(?<![^\W\d_])(?!(?<=[\d,])\d)(?:{spelled})(?![^\W\d_])", re.IGNORECASE)


_METRIC_KINDS: Final = r"""
    (?:top_\d+|rank_\d+|macro|micro|mean|average[d]?|avg\.?|weighted|overall|balanced|median|
    word|character|phone(?:me)?|equal|classification|absolute|squared?|root|relative|pixel|
    joint|goal|execution|(?:un)?labell?ed|normali[sz]ed|angular|end_point|box|mask|frame|
    negative|video|reconstruction|locali[sz]ation|position|rotation|translation|calibration|reprojection)_
    """
_METRIC_NAMES: Final = r"""
    accurac(?:y|ies)|[mb]?accu?\.?|error_rates?|errors?|err\.|precision|recall|f_(?:1|
    0\.5)(?:_(?:score|measure)s?)?|f_(?:score|measure)s?|(?:sacre)?bleu|rouge(?:_(?:l|su4))?|
    meteor|spider(?-i:(?<=Er))|moda|modp|mof|au_roc|au_pr|cider(?:_d)?|chrf|bertscore|bleurt|
    perplexit(?:y|ies)|ppl|psnrs?|(?:ms_)?ssims?|lpips|niqe|[srv]?fids?(?-i:(?<!FiD))|fvd|inception_scores?|
    [se][-\x20]measures?|minp|mpvpe|eao|klcc|fsim|log_loss|csig|covl|cbak|aupro|rrse|fkgl|anls|
    codebleu|amot[ap]|miss_rates?|corloc|aepe|i(?:rmse|mae)|r_prec(?:ision)?|[mo]acc|m(?:prec|rec)|
    (?:tar|[am]r|r\d+)(?=_@)|(?-i:DISTS)|
    [mco]?ious?|jaccard|m?dice|m?dsc|(?:roc_|pr_)?auc(?:_(?:roc|pr))?|auroc|auprc?|mrr|n?dcg|
    hits?(?=_@)|hit_(?:rate|ratio)|pass(?=_@)|me?dr|mnr|me(?:di)?an_r(?:ank)?|edit_dist\w*|
    [rph](?=@)|hr(?=@)|top_[15]|rank_\d+|mase|mae|r?mse|s?mape|nme|[wce]er(?-i:s)?|exact_match|
    nll|bpc|bpd|bits_(?:per|/)_(?:dim\w*|char\w*|byte|pixel)|log_likelihoods?|(?:pa_|
    [pn]_|min)?mpjpe|pckh?|epe|mota|motp|idf1|hota|pesq|e?stoi|(?:si_)?s[dn]ri?|nmi|mcc|
    (?:spearman|pearson|matthews?|kendall)(?:['’]?s)?(?:(?:_rank)?_corr(?:elations?|\.)?)?|
    correlations?|srcc|srocc|plcc|(?:success|win|solve|pass|detection|recognition)_rates?|
    sensitivity(?=_and_spec)|specificity|chamfer_distance|hausdorff_distance|krcc|elbo|regret|
    (?:average|mean|episodic|normali[sz]ed|total|cumulative)_(?:returns?|rewards?)|
    (?:(?:human_)?normali[sz]ed|raw)_scores?|(?:test|validation)_loss|smatch|ece|fpr|tpr|(?-i:[mfsv]?AP|MAP|EM|[UL]AS|
    PQ|NDS|ARI|MOS|TER|SPICE|SPL|SARI|(?:m|min)?[AF]DE|OA|BPB|CMC)
    """
METRIC: Final = _words(
    rf"(?:{_METRIC_NAMES})(?:_@_(?:\d*\.?\d+|[kn])|-?\d{{1,2}}(?![\d.%]))?"
    r"(?:\)?(?:_(?:val(?:idation)?|test(?:ing)?|classification|retrieval))?"
    r"_(?:accurac(?:y|ies)|error(?:_rates?|s)?|acc\.?))?(?!\d)"
)
# The words before a metric that belong to its name.
METRIC_KIND: Final = _words(rf"(?:{_METRIC_KINDS}){{1,3}}$")
# Too short or too common to trust in a sentence, but plain as a heading.
METRIC_HEADING: Final = re.compile(
    r"(?:[PRF]|(?i:pass@|top.?\d+)|[BR]-?[1-4L]|R-?(?:5|10)|RG-?[12L]|B@\d|R\^?[2²]|IS|KID|SR|CD"
    r"|EMD|[SR]Q|AR|PER|DER|BER|J ?& ?F|ρ|τ|SAD|MAD|NSS|AO|HD(?:95)?|R[SA]E|KLD|NIST|VMAF|SILog|"
    r"m?A[PR] ?[a-z]{1,2} ?(?:50|75)?|"  # with a superscript, such as LVIS's APr
    r"(?i:prec?|rec|err|score|loss|sens?|sensitivity|spec|corr|success|reward|return|kappa|"
    r"abs ?rel|sq ?rel|rel|rms|log ?10|m?ap ?[sml]|m?ap ?(?:bb|box|mask|mk?|b)\w*|"
    r"δ.{0,12}|[mfs]ax ?f\w?|[fse] ?[αβξϕφm]\w?))\.?"
)
ARROW: Final = re.compile(r"[(\[]? ?(?:[↑⇑⬆]|([↓⇓⬇])) ?[)\]]?")

SIZE: Final = _words(r"m?params?\.?|parameters?|paras?\.?|model_size|\#_p|weights")
NOT_A_SCORE: Final = _words(
    r"""
    [mk]?params?|parameters?|paras?|[gmtbk]?flops?|[gm]?macs?|[gm]?m(?:ult)?_adds?|sizes?|
    (?:run_)?times?(?!_(?:series|pilot))|latency|speed(?:_up)?|throughput|fps|hz|nfes?|memory|mem|storage|costs?|
    [gtc]pus?|hours?|days|(?-i:ms)|secs?|seconds|[mg]b|years?|venue|epochs?|iter(?:ation)?s?|steps|
    batch(?:size)?|lr|(?:learning|sampl\w+)_rate|weight_decay|momentum|warm_?up|layers|heads|dims?|
    dimensions?|channels|width|hidden|resolution|vocab(?:ulary)?|length|len|number|num|count|
    no\.|p_values?|(?<!test.)std|stdev|deviation|variance|improve(?:ments?)?|impro?v?|gains?|
    diff(?:erence)?|gap|drop|delta|increase|decrease|reduction
    """
)

SPLITS: Final = {
    "dev": _words(r"dev(?:el(?:opment)?)?|(?:mini_)?val(?:id(?:ation)?)?"),
    "test": _words(r"test(?:ing)?(?:_(?:dev|std|standard|challenge))?"),
    "train": _words(
        r"(?<!-)train(?:ing)?(?=_(?:set|split|acc|err|loss|\)|nll|r?mse|mae|m?ap\b|f1|ppl|perp|bp[cd]))"
        r"|^train(?:ing)?$|(?<!-)train$"
    ),
}
SPLIT_IN_PROSE: Final = _words(
    r"""
    (?<!cross[-\x20])(?:test_(?:dev|std)|minival|val_?20\d\d|(?:dev(?:elopment)?|
    val(?:idation)?|test(?:ing)?)(?=\)?(?:\x20(?:and|/)\x20\w+)?_(?:sets?|splits?|
    data(?:sets?)?|server|results?|accurac|error|perplex|performance|scores?|f1))|dev|val|
    (?-i:(?<=[\dA-Z]\x20)test)|(?<=and\x20)test|(?<=/)test)
    """
)
SETTING: Final = _words(
    r"""
    (?:\d+_way,?_)?(?:\d+|zero|one|five|few)_shots?|\d+_way|(?<!non.)ensembles?|single_(?:model|crop|
    scale)|(?:10|ten|multi)_crop|multi_scale_(?:test\w*|inference)|fine_?tun(?:ed|ing)|
    linear_(?:prob\w+|eval\w*)|(?:(?:with|w/|no|without|w/o)_)?(?:extra|external|
    additional)_(?:training_)?data|maj1?_@_(?:\d+|k)|chain_of_thought|cot|self_consistency|
    majority_voting|tool_(?:integrated|use)|(?:closed|open)_book|
    \d[\d.,]*_[%k]?_(?:of_(?:the_)?)?(?:labels|label(?:l)?ed)|best_of_(?:\d+|five|ten)|
    transductive|inductive(?!_bias)|re_?ranking
    """
)
AVERAGE: Final = re.compile(r"(?i:avg|ave|average|mean|overall|all|total|full)\.?")


OWN: Final = _words(r"our['’]s|ours?|this_(?:work|paper|study)|(?:the_)?proposed")
REPRODUCED: Final = _words(
    r"""
    re_?(?:produc|implement|impl|run|ran|train|evaluat)\w*\.?|repro\.?|replicat\w+|(?:our|
    my)_(?:own_)?(?:re_)?(?:impl\w*\.?|runs?|evaluation)|(?:implemented|run|trained|evaluated|
    obtained)_by_us|we_(?:ran|run|implemented)|(?:released|official|public|
    open_source)_(?:code|implementation|checkpoint)s?
    """
)
REMOVAL: Final = re.compile(
    r"^[-−–—] ?\w|\bw/o\b|\bwithout\b|[-–(,] ?no |\bremov|\bwo/", re.IGNORECASE
)
EXTENSION: Final = re.compile(r"[-−–—+↪→&] ?\S|w/|(?:with|without|plus) ", re.IGNORECASE)
TICK: Final = re.compile(r"[✓✔√☑•●]+|(?i:yes|y)")
CROSS: Final = re.compile(r"[✗✘×✕☓○◦x]+|[Nn]o?")

ABLATION: Final = _words(
    r"""
    ablat\w+|(?:effects?|impacts?|influences?|effectiveness|contributions?|importance|role|
    choices?)_of|sensitivity_(?:to|of|analysis|study)|varying|component_analysis|
    design_choices|variants_of|variations?_(?:of|on)
    """
)
NOT_RESULTS: Final = _words(
    r"""
    statistics?|stats|hyper_?param\w+|(?:architectur\w+|network|model|training|
    implementation)_(?:details|configurations?|specifications?|settings)|(?:summary|overview|
    details|descriptions?|characteristics|properties|comparisons?|sizes?|list)_(?:of|
    for)_(?:(?!on\x20|across\x20)[\w-]+\x20){0,4}(?:data_?sets?|corpora|corpus|benchmarks)(?=_(?:used|in\x20|[.,:]|
    $))|(?:^|(?<=^the\x20))(?:number|distribution|counts?|configurations?|architectures?|
    notations?|data_?sets?_used)|confusion_matri(?:x|ces)|internal_consistency|annotator_agreement|
    wilcoxon|mann.whitney|t[-\x20]tests?|dropout_rates|
    ^(?:the\x20)?(?:(?:average|mean|total)\x20(?:\w+\x20){0,2})?(?:times?(?!_series)|numbers?_of|lengths?)|
    ^(?:\w+\x20){0,3}(?:\w*flops|latency|speed_ups?|memory|percentages?_of|proportions?|overlap|coverage|
    similarity|distances?_between|ratios?_of)|data_?sets?_used|frequenc(?:y|ies)(?!_domain)|search(?:ing)?_space|
    p_values|(?:run(?:ning)?|inference|training|computation(?:al)?|execution)_(?:times?|
    costs?|speed)
    """
)

CITATION: Final = re.compile(
    r"(?<!@) ?\[[^\[\].]*(?:al\.[^\[\].]*)*[\d?][a-z]?\]| ?\([^()]*(?:(?:[a-z.,] ?|(?<=\())(?:19"
    r"|20)\d\d[a-z]?|et al\.?)\)"
)
ROW_NUMBER: Final = re.compile(r"^(?:\(?(?:\d{1,2}|[a-hA-H])\)|\d{1,2}[.:]|#\d+)(?: +|$)")
VENUE: Final = re.compile(
    r" ?[(\[]?(?:CVPRW?|[IE]CCV|WACV|BMVC|AAAI|IJCAI|ICLR|ICML|N(?:eur)?IPS|(?:NA)?ACL|EMNLP|ICASSP"
    r"|T?PAMI|arXiv)(?: ?['’]? ?|-)(?:20)?\d\d[)\]]?$"
)
DIFFERENCE: Final = re.compile(
    r"(?i)(?:(?:relative|absolute|abs\.?|rel\.?|avg\.?|%) )?(?:[Δ∆△]|improv\w*\.?|gains?"
    r"|diff(?:erence)?\.?|p-value)"
    r"(?: ?[(\[].*[)\]]| ?%| (?:over|of|vs\.?) .*)?"
)
_LANGUAGE: Final = (
    "(?:English|German|French|Spanish|Dutch|Italian|Portuguese|Romanian|Russian|Czech|Finnish"
    "|Turkish"
    "|Arabic|Chinese|Japanese|Korean|Vietnamese|Hindi|Polish|Swedish)"
)
LANGUAGES: Final = re.compile(rf"\b{_LANGUAGE}(?:(?:-to-| to | ?[-–→↔] ?){_LANGUAGE})?\b")
COMPARISON: Final = _words(
    r"""
    state_of_the_art|sota|(?:previous|prior|existing|other|baseline)_(?:\w+\x20)?(?:method|
    work|approach(?:e)?|model|system)s?
    """
)
# Rows that are no method of the authors', whether cited or not.
NOBODYS: Final = re.compile(
    r"(?i)human|oracle|random|chance|majority|previous|prior|sota|state.of|published|et al|upper"
    r"|topline|optimal$|supervised$|ground.?truth$"
    r"|(?:real|val\w*\.?|test|train\w*) (?:data|images)$"
)
# The nouns that end the names of metrics.
MEASURE: Final = _words(
    r"""
    (?:error|rate|accuracy|distance|score|precision|recall|index|ratio|coefficient|similarity|
    correlation|rank|curve|quality|divergence|loss|likelihood|reward|return|match|consistency)s?|
    accuracies
    """
)
