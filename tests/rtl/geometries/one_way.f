// A direct-mapped cache without copies.
-GSizeBytes=2048 -GBlockBytes=32 -GWays=1 -GBeatBytes=16 -GMaxBurstBeats=1
-GReads=4 -GWrites=2 -GCopyQueue=0 -GCounterBits=32
-GDirectBase=0x40000000 -GRegisterBase=0x41000000
-GCacheableFirst=0x100000 -GCacheableLast=0xffffefff
-GMarkovRows=16 -GPredictors=0x7c
-GDtlbEntries=2 -GSubPages=1 -GStampBits=4
