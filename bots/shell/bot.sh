echo ready; while read key rest; do [ "$key" = go ] && echo 0; done
