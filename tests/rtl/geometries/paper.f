// The hardware of a1 to a4.
-GSizeBytes=65536 -GBlockBytes=1024 -GWays=4 -GBeatBytes=8 -GMaxBurstBeats=256
-GReads=8 -GWrites=8 -GCopyQueue=4 -GCounterBits=32
-GDirectBase=0x40000000 -GRegisterBase=0x41000000
-GCacheableFirst=0 -GCacheableLast=0xffffffff
-GMarkovRows=1024 -GPredictors=0
-GDtlbEntries=0 -GSubPages=16 -GStampBits=24
