import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

from cutline.metrics import InputError
from cutline.predictions.read import score_like

FILES = {
    "percent": "y,score\n1,66.9%\n0,12%\n",
    "a placeholder": "y,score\n" + "".join(f"{row % 2},{row / 20}\n" for row in range(20)) + "0,999\n",
    "logits": 'y,logits\n0,"[2,-1,0]"\n1,"[0,3,-1]"\n2,"[-1,0,1]"\n',
    "its own order": 'y,scores,labels\na,"[0.9,0.1]","[a,b]"\nb,"[0.8,0.2]","[b,a]"\nb,"[0.7,0.3]","[b,a]"\n',
    "confidence": "y,prediction_label,prediction_score\n0,LABEL_0,90\n1,LABEL_1,80\n0,LABEL_1,60\n0,LABEL_0,70\n",
    "many labels": "true_a,true_b,p_a,p_b\n1,1,0.9,0.8\n0,1,0.2,0.7\n0,0,0.1,0.3\n",
}


def outputs(predictions):
    models = [model for label in predictions.labels.values() for model in label.models] or predictions.models
    columns = [each for model in models for each in (model.score, model.confidence, *model.class_scores.values())]
    labels = [model.predicted for model in models if model.confidence]
    return np.array([each.values for each in columns if each] + labels)


@pytest.mark.parametrize("name", FILES)
def test_new_rows_are_converted_as_the_first_were(name, read):
    like = read(FILES[name])
    frame = pd.read_csv(io.StringIO(FILES[name])).iloc[:, len(like.labels) or 1 :]
    new = score_like(pl.DataFrame(frame.to_dict("list")), like)
    assert (new.rows, set(new.truth), new.table.columns) == (len(frame), {-1}, tuple(frame.columns))
    assert np.array_equal(outputs(new)[:, : like.rows], outputs(like))
    assert np.isnan(outputs(new)[:, like.rows :]).all()


def test_a_missing_column_is_named(read):
    with pytest.raises(InputError, match='no column "score"'):
        score_like(pl.DataFrame({"risk": [0.1]}), read(FILES["percent"]))
