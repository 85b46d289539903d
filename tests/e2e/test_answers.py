"""`self-test --answers`, which scripts/vectors.py is built on."""
from harness import SluiceTest, vectors


class Answers(SluiceTest):
    def check(self, answers, status):
        return self.run_sluice("self-test", "--answers", self.write("answers.json", answers), status=status)

    def test_right_and_wrong_answers_are_counted(self):
        blocks = vectors("sha256d")
        self.assertIn("GPU 0: 6 of 6 known answers are right", self.check(blocks, 0).stdout)
        result = self.check([*blocks, {**blocks[0], "hash": "11" * 32}], 1)
        self.assertIn("6 of 7", result.stdout)
        self.assertIn("sha256d at height 0 does not give 1111", result.stderr)

    def test_a_bad_file_is_named(self):
        for answers, message in ("[{", "is not JSON"), ([], "lists none"), ([{"algo": "cn/0"}], "entry 1"):
            self.assertIn(message, self.check(answers, 2).stderr)
