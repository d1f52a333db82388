// The contracts inside the subsystem, read from its blocks' ports.
module proof_subsystem_contracts #(
    parameter int unsigned SpanBytes = 512,
    parameter int unsigned BeatBytes = 8
) (
    input logic clk_i,
    input logic rst_ni
);

  proof_piece_contract #(
      .SpanBytes(SpanBytes)
  ) u_pieces (
      .valid_i(u_dut.u_dma.piece_valid_i),
      .piece_i(u_dut.u_dma.piece_i),
      .taken_i(u_dut.u_dma.piece_taken_o),
      .*
  );

  proof_transfer_contract #(
      .SpanBytes(SpanBytes),
      .BeatBytes(BeatBytes)
  ) u_reads (
      .load_i (u_dut.u_dma.u_read_bursts.load_i && rst_ni),
      .busy_i (u_dut.u_dma.u_read_bursts.valid_o),
      .size_i (u_dut.u_dma.u_read_bursts.size_i),
      .first_i(u_dut.u_dma.u_read_bursts.first_i),
      .start_i(u_dut.u_dma.u_read_bursts.start_i),
      .last_i (u_dut.u_dma.u_read_bursts.last_i)
  );

  proof_transfer_contract #(
      .SpanBytes(SpanBytes),
      .BeatBytes(BeatBytes)
  ) u_writes (
      .load_i (u_dut.u_dma.u_write_bursts.load_i && rst_ni),
      .busy_i (u_dut.u_dma.u_write_bursts.valid_o),
      .size_i (u_dut.u_dma.u_write_bursts.size_i),
      .first_i(u_dut.u_dma.u_write_bursts.first_i),
      .start_i(u_dut.u_dma.u_write_bursts.start_i),
      .last_i (u_dut.u_dma.u_write_bursts.last_i)
  );

  proof_write_contract #(
      .BeatBytes(BeatBytes)
  ) u_writer (
      .load_i        (u_dut.u_dma.u_writer.load_i && rst_ni),
      .busy_i        (u_dut.u_dma.u_writer.busy_o),
      .peek_i        (u_dut.u_dma.u_writer.peek_i),
      .kind_i        (u_dut.u_dma.u_writer.kind_i),
      .first_i       (u_dut.u_dma.u_writer.first_i),
      .last_i        (u_dut.u_dma.u_writer.last_i),
      .word_strobes_i(u_dut.u_dma.u_writer.word_strobes_i),
      .burst_load_i  (u_dut.u_dma.u_write_bursts.load_i && rst_ni),
      .burst_size_i  (u_dut.u_dma.u_write_bursts.size_i),
      .burst_first_i (u_dut.u_dma.u_write_bursts.first_i),
      .burst_start_i (u_dut.u_dma.u_write_bursts.start_i),
      .burst_last_i  (u_dut.u_dma.u_write_bursts.last_i)
  );

  always_comb begin
    if (rst_ni && u_dut.u_dma.log_valid_i) begin
      LogNamesAWord : assert (u_dut.u_dma.log_address_i[1:0] == '0);
    end
  end

endmodule
