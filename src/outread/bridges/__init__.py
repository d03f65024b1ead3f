"""Other people's programs as Outread's players, and Outread's for their programs."""
