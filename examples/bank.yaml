name: challenger
data:
  path: bank.db
  table: applications
  id: account
  date: opened_on
history:
  path: bank.db
  table: arrears
  month: month
  status: payments_late
  opened: opened_on
  bad_from: 3
  indeterminate_from: 2
  window: 12
document:
  word: true
