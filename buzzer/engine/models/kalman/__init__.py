"""Team strength as a hidden state with a full covariance. `model` ties the parts together."""
