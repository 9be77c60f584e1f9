"""The one table of conventions: what tools and people call their columns, classes and missing values.

Names are compared as words in lower case, so `y_true` stands for `Y True` and `yTrue` as well.
"""


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Whole column names.
TRUTH_NAMES = _set("ytrue ytest y_test y_val y_valid groundtruth gt reference references real expected 真实标签 真实")
LOOSE_TRUTH_NAMES = _set("reference references real expected obs gt gold")  # features go by these too
LIKELY_TRUTH_NAMES = _set(
    "target targets label labels y class outcome label_id label_ids label_value class_label response"
)
EVENT_NAMES = _set(  # what is commonly predicted
    "churn churned exited attrition fraud is_fraud default defaulted survived spam is_spam diagnosis disease "
    "readmitted converted clicked sentiment"
)
EITHER_SIDE_NAMES = _set("label labels class response")  # the prediction, where the truth has another name
INDEX_NAMES = _set("index idx level_0 index_level_0")
ID_NAMES = INDEX_NAMES | _set("id row row_id rowid row_number row_ids row_index inst key uuid guid identifier")
MODEL_NAMES = _set("model model_name model_id wflow_id algorithm classifier learner learner_id estimator")
SPLIT_NAMES = _set("split partition data_split test training validation")
SPLIT_WORDS = _set("split set subset partition dataset sample phase stage")
SAS_SPLIT_NAMES = _set("part_ind partind")
AMOUNT_NAMES = _set("amount amt transaction_amount transaction_amt txn_amount tx_amount loan_amount loan_amnt")
AMOUNT_NAMES |= {  # with their currency, as in amount_eur
    f"{name}_{code}"
    for name in AMOUNT_NAMES
    for code in _set("usd eur gbp jpy cny chf cad aud inr brl sek dollars euros")
}
GROUP_NAMES = _set("group subgroup segment region cohort slice fold cv_fold resample")
ATTRIBUTE_NAMES = _set("sex gender race country site split set year month age error correct is_correct threshold")
WEIGHT_NAMES = _set("sample_weight sample_weights case_weight case_weights case_wts instance_weight row_weight")
POSSIBLE_WEIGHT_NAMES = _set("weight weights w wt wgt")
COUNT_NAME = "case_count"  # what the warehouse query writes
BUCKET_NAME = "cluster_bucket"  # likewise
COUNT_NAMES = _set(f"{COUNT_NAME} n_cases row_count")
POSSIBLE_COUNT_NAMES = _set("count counts n cases freq frequency cnt")
CONFIDENCE_NAMES = _set("confidence conf prediction_score prediction_confidence max_prob max_probability certainty")
DIAGNOSTIC_NAMES = _set("hat p_value pvalue positive_class")  # no output, though they sound like one
CLASS_LIST_WORDS = _set("label labels class classes names")  # a list that names the places of a vector

# Words within a column's name.
TRUTH_WORDS = _set("actual actuals truth true obs observed gold tatsächlich réel gerçek verdadero verdadeiro")
TRUTH_HINTS = _set("target targets label labels y class outcome response gt etiqueta clase classe etiket")
RESULT_WORDS = _set("outcome actual true truth gt result")  # as last words, of what happened
JUDGE_WORDS = _set("human humans expert annotator")  # among columns of the same labels, the one that is no model
PREDICTED_WORDS = _set(
    "pred preds predict predicted prediction predictions ypred yhat hat scored guess "
    "vorhersage prédit prédiction predicho predicción prediccion previsto tahmin prediksi 预测标签 预测"
)
PROBABILITY_WORDS = _set(
    "p pr prob probs proba probas probability probabilities yprob phat softmax posterior distribution "
    "wahrscheinlichkeit probabilité probabilidad 预测概率"
)
PERCENT_WORDS = _set("percent percentage pct perc")
LOGIT_WORDS = _set("logit logits raw margin decision logprob logprobs")
SCORE_WORDS = _set("score scores yscore confidence confidences conf certainty likelihood propensity risk output")
LABEL_WORDS = _set("label class tag category topic target task")  # of the column that names each row's label
ALGORITHM_WORDS = _set(
    "lr logreg logistic glm lasso rf forest tree dt xgb xgboost lgb lgbm lightgbm catboost gbm adaboost svm svc knn nb "
    "bayes lda mlp nn ann cnn rnn lstm resnet bert roberta gpt llm ensemble"
)
METHOD_WORDS = _set("model modelo modell modèle method algorithm algo classifier approach")
NUMBERED_WORDS = _set("top v version run seed fold epoch")  # beside these, a number is no class
MODEL_WORDS = _set("model")
FILLER_WORDS = _set("y class label labels of for is value values function positive pos max ground oof test")
ID_WORDS = _set("id uuid")
CLUSTER_NAMES = _set("pid ptid usubjid")  # a patient's or a subject's id, in one word
TIME_WORDS = _set("date datetime time timestamp ts dt at day week month quarter period datum fecha")
NOT_TIME_WORDS = _set("birth birthday birthdate born dob version")  # like a date, but not when the case happened
POSSIBLE_ID_WORDS = _set("number no nr num key code ref filename file path name url image")  # where no value repeats
CLUSTER_WORDS = _set(  # what several rows can belong to
    "patient subject participant person respondent customer cust client user account member household family "
    "student speaker author document doc conversation session cluster mrn subj"
)
NUMBER_WORDS = _set("number no nr num key ref")  # `policy_no` is an id too, if it has many values
NOT_CLUSTER_WORDS = _set(  # with `id`, they number a kind of case, or a run
    "class label category type group segment region country state fold split run seed model batch epoch row index"
)
NEGATIONS = _set("not non no")
OUTCOME_WORDS = _set("positive positives pos negative negatives neg")  # after `true`, an outcome and not the truth
GENERATED_PREFIX = r"^\$[A-Z]{1,4}\d*-|^\.?[Ff]itted"  # for "predicted": SPSS Modeler's $R-churn, R's .fitted
RUN_ON_PREFIX = r"(?i)^(prob)(?=win|tie|draw|loss)"
FIRST_CHOICE = r"(?i)(?<![a-z])top[\W_]?1(?![\d%])"  # for "predicted" too

# Last words of a name, such as `prediction_date` and `prob_lower`.
METADATA_WORDS = _set(
    "id uuid timestamp ts at date datetime time ms seconds latency year version tokens length count threshold cutoff"
)
GRADE_WORDS = _set("correct incorrect right wrong error misclassified mistake")
DERIVED_WORDS = _set(
    "std sd se var variance uncertainty entropy lower upper lo hi lwr upr resid residual "
    "margin rank percentile quantile decile band bin bucket level"
)

# Labels.
YES = _set("1 true yes y t positive positif positivo positiv pos + ja oui si sí wahr vrai verdadero")
NO = _set("0 false no n f negative negatif négatif negativo negativ neg - nein non falsch faux falso")
POSITIVE_FOR = {"0": "1", "false": "true", "no": "yes", "n": "y", "f": "t", "negative": "positive", "neg": "pos"}
SAME_IN_ONE_COLUMN = _set("1 true yes y 0 false no n")
OUTCOME_LABELS = _set("tp fp fn tn")
FOLD_LABEL = r"(fold|resample|bootstrap|repeat|slice)\W*\d.*"
TRAINING_WORDS = _set("train training trn fit insample entrenamiento entraînement apprentissage treino")
VALIDATION_WORDS = _set(
    "val valid validation validate dev eval evaluation tune tuning calibration oof outoffold validación"
)
TEST_WORDS = _set("test testing tst holdout heldout oot oos outofsample outoftime prueba teste")
PAIRED_PARTS = (  # training and held-out rows, where the first word means that only beside the second
    ("analysis", "assessment"),
    ("derivation", "validation"),
    ("development", "validation"),
    ("t", "v"),
)
WRAPPED_LABEL = (  # tensor(1), [1], ['cat'], b'cat', __label__cat
    r"(?:(?:tensor\(\[?|np\.u?int\d+\(|\[)(-?\d+)(?:\.0*)?\]?\)?|\['([^']+)'\]|b'([^']+)'|__label__(\S+))"
)
LABEL_PREFIX = r"label_(?=\d+$)"  # Hugging Face's LABEL_1
NUMBERED_LABEL = r"(\d+):(.+)"  # Weka's 2:good

# Cells.
ODD_SHARE = 0.02  # of a truth's cells, at most, that can be no class and leave the rest a truth
MISSING = _set(r"#n/a #na #nv #value! #div/0! #ref! #num! #name? #null! <na> \n") | {""}
MISSING_BESIDE_TWO_CLASSES = _set("nan null n/a ? - -- . – —")
MISSING_OR_CLASS = _set("na none")
TOTAL_FILLERS = _set("grand sub overall all of the row rows record records case cases n general")
IGNORE_LABELS = _set(
    "-1 -100 99 255 999 9999 ignore ignored unlabeled unlabelled skip [pad] <pad>"
)  # unless a model predicts or scores them
UNKNOWN_TRUTHS = _set(  # likewise
    "pending unknown unk tbd tbc tba undetermined undecided unresolved unreviewed unverified unconfirmed unchecked "
    "not_known not_yet_known not_reviewed not_labelled not_labeled not_available no_label missing awaiting "
    "awaiting_review pending_review in_review under_review in_progress to_be_determined to_be_confirmed "
    "unbekannt ausstehend inconnu en_attente desconocido pendiente"
)
PLACEHOLDER_SCORES = (-1, -9, -99, -999, -9999, 99, 999, 9999)  # among probabilities, a row that was not scored
MARKED_NUMBER = "'*"  # Excel's mark for text, and Weka's for the predicted class
TOTAL_WORDS = _set("total totals subtotal sum average avg mean count summe gesamt gesamtergebnis totaal totale somme")
SUMMARY_WORDS = _set(  # they too start a row under the table
    "min minimum max maximum median std stdev sd threshold cutoff accuracy precision recall sensitivity specificity "
    "f1 auc roc mcc kappa tp fp fn tn positives negatives"
)
