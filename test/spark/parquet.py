"""`write FOLDER` saves the JSON rows on standard input as four Parquet files. `read FOLDER` prints them as JSON."""

import json
import sys

import pyarrow as pa
import pyarrow.parquet as pq

action, folder = sys.argv[1:]
if action == "write":
    table = pa.Table.from_pylist(json.load(sys.stdin))
    pq.write_to_dataset(table, folder, max_rows_per_file=len(table) // 4, row_group_size=len(table) // 4)
else:
    json.dump(pq.read_table(folder).to_pylist(), sys.stdout)
