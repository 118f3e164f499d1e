# loan_book.yaml, with a points table of their own for thin files.
name: loan_book_segments
data:
  path: loan_book.csv.gz
  target: outcome
  bad: default
  id: application_id
  date: applied_on
  segment: channel
derive:
  loan_to_income: amount / income
  months_on_file: months_between(first_credit_on, applied_on)
crosses:
  job_by_housing: [years_employed, housing]
segments:
  thin_file:
    where: months_on_file < 36 OR months_on_file IS NULL
    binning: {max_bins: 5}
  established: {}
samples:
  out_of_time: 2024-01-01
document:
  purpose: An application scorecard for personal loans, built on made-up data to show the toolkit.
  target_definition: A loan is bad if it defaulted.
cutoff: {gain: 600, loss: 4000}
characteristics:
  months_since_arrears:
    special: [999]  # never in arrears
  enquiries_6m:
    special: [-9]  # no bureau file
output: ../reports/loan_book_segments
